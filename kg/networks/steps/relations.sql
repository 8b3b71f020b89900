-- One tie for each ordered pair and relation, however many sources claim it.
CREATE TEMP VIEW ties AS
SELECT min(id) AS id, subject_id AS source, object_id AS target, relation, any_value(kinship) AS kinship,
       listed(list(wording)) AS wording, count(DISTINCT document) AS weight,
       min(first_year) AS first_year, max(last_year) AS last_year,
       in_order(list(span(first_year, certain_until)) FILTER (first_year NOTNULL), ' ') AS years,
       in_order(list(id), ' ') AS relations
FROM chosen WHERE reason ISNULL GROUP BY subject_id, object_id, relation ORDER BY source, target, relation;

CREATE TEMP VIEW points AS FROM described WHERE id IN (SELECT unnest([source, target]) FROM ties) ORDER BY id;
