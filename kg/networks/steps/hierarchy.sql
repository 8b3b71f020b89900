CREATE TEMP TABLE chosen AS
SELECT subject_id AS source, object_id AS target, document,
       CASE WHEN document NOT IN (FROM chosen_documents) THEN 'from other sources'
            WHEN NOT (wanted('types', unit.concept) OR wanted('types', whole.concept)) THEN 'in another type of organisation'
       END AS reason
FROM facts JOIN entities unit ON unit.entity_id = subject_id JOIN entities whole ON whole.entity_id = object_id
WHERE property = 'part_of' AND unit.kind = 'organization' AND subject_id <> object_id;

CREATE TEMP VIEW ties AS
SELECT source, target, 'part_of' AS type, listed(list(document)) AS documents
FROM chosen WHERE reason ISNULL GROUP BY 1, 2 ORDER BY 1, 2;

-- `unit_name` is a unit's label, less any name of its parent with which that begins.
CREATE TEMP VIEW points AS
WITH parents AS (SELECT entity_id AS target, name FROM records UNION SELECT entity_id, label FROM entities),
prefixes AS (
    SELECT id, max(length(name)) AS prefix FROM ties JOIN described ON id = source JOIN parents USING (target)
    WHERE starts_with(label, name) GROUP BY id
)
SELECT described.*, nullif(ltrim(substring(label, prefix + 1), ', '), '') AS unit_name
FROM described LEFT JOIN prefixes USING (id) WHERE id IN (SELECT unnest([source, target]) FROM ties) ORDER BY id;
