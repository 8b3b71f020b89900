-- The facts that are compared between sources.
CREATE OR REPLACE MACRO is_of_a_life(property) AS
property IN ('birth_date', 'birth_place', 'native_place', 'death_date', 'death_place', 'age');

-- Whether a Chinese name has all the characters of a shorter one, in their order.
CREATE OR REPLACE TEMP MACRO spells_out(whole, short) AS
regexp_full_match(short, '\p{Han}{2,}') AND whole LIKE '%' || array_to_string(string_split(short, ''), '%') || '%';

-- Where sources cannot both be right. Each row is a pair of statements, and every question on disputes reads this table.
CREATE OR REPLACE TABLE disputes AS
WITH lives AS (
    -- An age is compared by the birth that it implies, give or take a year, since books count it in two ways.
    SELECT facts.subject_id, property, if(property = 'age', 'birth_date', property) AS matter, fact_id AS id, document,
           value AS wording, object_id, province, decided IN ('unknown', 'unlisted') AS is_unlisted,
           if(property = 'age', documents.first_day - to_years(try_cast(value AS INTEGER) + 1), facts.first_day) AS first_day,
           if(property = 'age', documents.last_day - to_years(try_cast(value AS INTEGER) - 1), facts.last_day) AS last_day
    FROM facts JOIN documents USING (document) LEFT JOIN places ON entity_id = object_id
    WHERE is_of_a_life(property)
),
nested AS MATERIALIZED (FROM nested_places()),
life_pairs AS (
    SELECT a.subject_id, if('age' IN (a.property, b.property), 'age', a.property) AS matter, a AS one, b AS other,
           -- Two wordings of one date do not disagree, and nor do a town and its province.
           coalesce(a.last_day < b.first_day OR b.last_day < a.first_day, false)
           OR coalesce(a.object_id <> b.object_id AND NOT EXISTS (
               FROM nested WHERE (part, whole) IN ((a.object_id, b.object_id), (b.object_id, a.object_id))), false)
           -- A name that the gazetteer lacks may say the other more fully: 新會龍田里 and 龍田里.
           AND NOT coalesce((a.is_unlisted OR b.is_unlisted) AND NOT coalesce(a.province <> b.province, false)
                            AND (spells_out(a.wording, b.wording) OR spells_out(b.wording, a.wording)), false) AS differ
    FROM lives AS a JOIN lives AS b USING (subject_id, matter) WHERE (a.document, a.property) < (b.document, b.property)
),
dated AS (
    SELECT kind, subject_id, object_id, claims.role_id, title, claim_id AS id, document, date_text AS wording, post_id, disputed,
           start_earliest, start_latest, end_earliest, end_latest
    FROM claims LEFT JOIN folds USING (claim_id)
    WHERE kind <> 'relation' AND (disputed OR (start_earliest NOTNULL AND object_id NOTNULL AND date_text NOTNULL))
),
pairs AS (
    -- A source that says several things agrees with another if any of them does.
    SELECT subject_id, one.id, other.id AS other_id, one.wording, one.document, other.wording AS other_wording,
           other.document AS other_document,
           CASE matter WHEN 'birth_place' THEN 'birthplace' ELSE replace(replace(matter, '_date', ''), '_', ' ') END AS topic
    FROM life_pairs QUALIFY bool_and(differ) OVER (PARTITION BY subject_id, matter, one.document, other.document)
    UNION ALL
    -- The claims of one post.
    SELECT a.subject_id, a.id, b.id, a.wording, a.document, b.wording, b.document,
           unnest([if(a.start_latest < b.start_earliest, 'start', NULL),
                   if(a.end_latest < coalesce(b.end_earliest, b.start_earliest), if(a.kind = 'study' AND a.title NOTNULL, 'degree year', 'end'), NULL)])
    FROM dated AS a JOIN dated AS b USING (post_id) WHERE a.disputed
    UNION ALL
    -- One title in one body, with starts too far apart to fold, where neither source knows of an end between them.
    SELECT a.subject_id, a.id, b.id, a.wording, a.document, b.wording, b.document, 'start'
    FROM dated AS a JOIN dated AS b USING (kind, subject_id, object_id, role_id) WHERE a.document <> b.document
    QUALIFY bool_and(coalesce(a.start_latest < b.start_earliest OR b.start_latest < a.start_earliest, false)
                     AND NOT coalesce(a.post_id = b.post_id, false))
                OVER (PARTITION BY a.kind, a.subject_id, a.object_id, a.role_id, a.document, b.document)
        AND a.start_latest < b.start_earliest AND NOT coalesce(a.end_latest < b.start_earliest, false)
)
SELECT subject_id AS person_id, topic, id, wording, document, other_id, other_wording, other_document
FROM pairs WHERE topic NOTNULL ORDER BY ALL;
