-- The people of tables who are the subjects of the entries that they cite, under another name than the subject's own.
CREATE OR REPLACE TEMP TABLE cited_subjects AS
WITH annotated AS (SELECT document, subject_id FROM documents WHERE subject_id NOTNULL),
-- An entry that is not annotated has the subject whom the lists of people, which make no claims, agree on.
listed AS (
    SELECT value AS document, min(record_id) AS subject_id
    FROM facts JOIN distinct_records ON record_id = subject_id
    WHERE property = 'described_in' AND name <> value AND NOT is_named_by_id(merge_key, name)
      AND facts.document NOT IN (SELECT DISTINCT document FROM claims) AND value NOT IN (SELECT document FROM annotated)
    GROUP BY 1 HAVING count(DISTINCT name_key) = 1 AND count(DISTINCT record_id) = count(DISTINCT facts.document)
),
citing AS (
    SELECT DISTINCT own.record_id, own.name, own.name_key, own.document, value AS cited,
           subject.record_id AS subject_id, subject.name AS subject, subject.name_key AS subject_key
    FROM facts JOIN distinct_records AS own ON own.record_id = facts.subject_id
    JOIN (FROM annotated UNION ALL FROM listed) AS entry ON entry.document = value
    JOIN distinct_records AS subject ON subject.record_id = entry.subject_id
    WHERE property = 'described_in' AND own.name <> value AND NOT is_named_by_id(own.merge_key, own.name)
),
compared AS (
    SELECT *,
           -- A wife's entry is headed by her husband's name with 夫人, and a table may call her so.
           (subject_id, name_key) IN (SELECT entity_id, name_key FROM names WHERE NOT is_byname(type))
           AND (cited, name_key) NOT IN (SELECT document, name_key FROM records WHERE kind = 'person') AS by_further_name,
           count(*) OVER (PARTITION BY document, cited) AS people,
           count(*) OVER (PARTITION BY record_id) AS entries
    FROM citing
),
-- Such a table has one person for each entry, at least ten entries, and the subject's name for nine in ten.
tables_of_subjects AS (
    SELECT document FROM compared GROUP BY 1
    HAVING max(people) = 1 AND count(*) >= 10 AND avg((name_key = subject_key OR by_further_name)::INTEGER) >= 0.9
)
SELECT record_id, name, document, cited, subject_id, subject, NOT by_further_name AS misnamed FROM compared
WHERE name_key <> subject_key AND (by_further_name OR (entries = 1 AND document IN (FROM tables_of_subjects)))
