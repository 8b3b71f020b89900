-- Every set of records that share some evidence of being one thing, the surest evidence first.
WITH
-- A row of a table with a DocId speaks of someone in that document. With no name, it means the document's subject,
-- or else the one person whom other rows name.
citing AS (
    SELECT value AS cited, record_id, if(name = value OR is_named_by_id(merge_key, name), NULL, name_key) AS name_key
    FROM facts JOIN distinct_records ON record_id = subject_id
    WHERE property = 'described_in' AND (record_id, value) NOT IN (SELECT record_id, cited FROM cited_subjects)
),
in_document AS (
    SELECT *, false AS is_subject FROM citing
    UNION
    SELECT document, record_id, name_key, record_id = subject_id FROM records JOIN documents USING (document)
    WHERE kind = 'person' AND document IN (SELECT cited FROM citing)
      AND (record_id = subject_id OR (document, name_key) IN (SELECT cited, name_key FROM citing WHERE name_key IS NOT NULL))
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
    SELECT 3, 'document', cited || ' ' || coalesce(
        name_key, min(name_key) FILTER (is_subject) OVER named,
        if(count(DISTINCT name_key) OVER named = 1, min(name_key) OVER named, '')
    ), record_id
    FROM in_document WINDOW named AS (PARTITION BY cited)
    UNION ALL
    SELECT DISTINCT 3, 'subject', cited, unnest([record_id, subject_id]) FROM cited_subjects
    UNION ALL
    -- Books mix up 字 and 號, so either will do.
    SELECT DISTINCT 3, 'courtesy name', record.name_key || ' ' || names.name_key, record_id
    FROM names JOIN distinct_records AS record ON names.entity_id = record.record_id
    WHERE is_byname(names.type) AND length(record.name_key) > 1
),
shared AS (
    SELECT * FROM evidence JOIN distinct_records USING (record_id)
    QUALIFY count(*) OVER (PARTITION BY rule, kind, shared) > 1
)
SELECT rule, kind, shared, record_id, name, document, wikidata, mcbd, nil, birth_year,
       if(kind = 'person' AND document IN (SELECT document FROM documents WHERE genre = 'table'), merge_key, NULL) AS row_key
FROM shared
ORDER BY rank, rule, kind, shared, record_id
