-- What folding needs to know, and the claims that are worth comparing.

CREATE OR REPLACE MACRO nested_places() AS TABLE
WITH RECURSIVE steps AS (SELECT DISTINCT subject_id AS part, object_id AS whole FROM facts WHERE property = 'within'),
nested AS (FROM steps UNION SELECT nested.part, steps.whole FROM nested JOIN steps ON steps.part = nested.whole)
FROM nested;

-- Each unit with the bodies that its own name includes. A column that files a bank under the government does not count.
CREATE OR REPLACE TEMP TABLE named_units AS
WITH RECURSIVE steps AS (
    SELECT DISTINCT subject_id AS unit, object_id AS whole, value AS name
    FROM facts JOIN records ON entity_id = subject_id AND records.document = facts.document
    WHERE property = 'part_of' AND subject_id <> object_id AND contains(records.name, value)
), nested AS (FROM steps UNION SELECT nested.unit, steps.whole, steps.name FROM nested JOIN steps ON steps.unit = nested.whole)
FROM nested ORDER BY ALL;

-- The people to whom two sources may give one post under different bodies.
CREATE OR REPLACE TEMP TABLE compared_across AS
WITH posts AS MATERIALIZED (
    SELECT subject_id, object_id, row NOTNULL AS in_table, regexp_matches(concat(title, object), '\p{Han}') AS has_chinese,
           NOT (regexp_matches(title, '\p{Han}') AND regexp_matches(coalesce(object, title), '\p{Han}')) AS has_other,
           min(document) AS first, max(document) AS last
    FROM claims WHERE kind = 'tenure' AND title NOTNULL AND subject_id IN (
        SELECT subject_id FROM claims WHERE kind = 'tenure' GROUP BY 1 HAVING min(document) <> max(document))
    GROUP BY ALL
)
SELECT subject_id FROM posts GROUP BY 1 HAVING bool_or(has_chinese) AND bool_or(has_other)
UNION
SELECT a.subject_id FROM (FROM posts WHERE in_table) AS a JOIN named_units ON unit = a.object_id
JOIN (FROM posts WHERE in_table) AS b ON (b.subject_id, b.object_id) = (a.subject_id, whole)
WHERE least(a.first, b.first) < greatest(a.last, b.last);

-- All their tenures, and the claims of one person and body that several sources give, or that one text repeats.
CREATE OR REPLACE TEMP MACRO fold_candidates() AS TABLE
FROM claims WHERE kind = 'tenure' AND subject_id IN (FROM compared_across)
UNION ALL
FROM claims SEMI JOIN (
    SELECT kind, subject_id, coalesce(object_id, role_id) AS body FROM claims WHERE kind <> 'relation' GROUP BY ALL
    HAVING min(document) <> max(document)
        OR count(*) FILTER (row ISNULL) > count(DISTINCT (role_id, first_year)) FILTER (row ISNULL)
) AS shared ON (claims.kind, claims.subject_id, coalesce(object_id, role_id)) = (shared.kind, shared.subject_id, body)
WHERE claims.kind <> 'tenure' OR claims.subject_id NOT IN (FROM compared_across);
