-- Every set of records that share some evidence of being one thing, the surest evidence first.
WITH distinct_records AS MATERIALIZED (
    SELECT record_id, kind, merge_key, wikidata, mcbd, nil,
           min(name) AS name, min(name_key) AS name_key, min(document) AS document, min(birth_year) AS birth_year
    FROM records
    GROUP BY ALL
),
evidence AS (
    SELECT 1 AS rank, 'name' AS rule, merge_key AS shared, record_id FROM distinct_records
    UNION ALL
    SELECT if(kind = 'person', 2, 4), if(kind = 'person', 'id', 'id and name'), wikidata, record_id
    FROM distinct_records WHERE wikidata IS NOT NULL
    UNION ALL
    SELECT if(kind = 'person', 2, 4), if(kind = 'person', 'id', 'id and name'), 'MCBD ' || mcbd, record_id
    FROM distinct_records WHERE mcbd IS NOT NULL
    UNION ALL
    -- Books mix up 字 and 號, so either will do.
    SELECT DISTINCT 3, 'courtesy name', record.name_key || ' ' || names.name_key, record_id
    FROM names JOIN distinct_records AS record ON names.entity_id = record.record_id
    WHERE names.type IN ('courtesy', 'art') AND length(record.name_key) > 1
),
shared AS (
    SELECT * FROM evidence JOIN distinct_records USING (record_id)
    QUALIFY count(*) OVER (PARTITION BY rank, kind, shared) > 1
)
SELECT rule, kind, shared, record_id, name, document, wikidata, mcbd, nil, birth_year
FROM shared
ORDER BY rank, kind, shared, record_id
