-- The records that share an id of a table's own with another record, and the names that their table gives them.
WITH given AS (
    SELECT document, record_id, own_id(merge_key) AS id
    FROM distinct_records WHERE kind = 'person' AND has_own_id(merge_key)
    UNION ALL
    SELECT document, subject_id, value FROM facts WHERE property = 'table_id'
),
shared AS (
    SELECT given.*, kind, name, wikidata, mcbd, nil, birth_year FROM given JOIN distinct_records USING (record_id)
    QUALIFY count(*) OVER (PARTITION BY kind, id) > 1
),
further AS (
    SELECT document, entity_id AS record_id, list_sort(list(name)) AS names
    FROM names WHERE NOT is_byname(type) AND entity_id IN (SELECT record_id FROM shared) GROUP BY ALL
)
SELECT kind, id, document, record_id, list_filter(list_prepend(name, coalesce(names, [])), lambda one: one <> id),
       wikidata, mcbd, nil, birth_year
FROM shared LEFT JOIN further USING (document, record_id)
ORDER BY kind, id, document, record_id
