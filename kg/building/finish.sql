-- The steps after merging. Every table holds entity ids by now.

-- Merging can make a body a part of itself.
DELETE FROM facts WHERE subject_id = object_id;

CREATE TEMP TABLE lives AS
SELECT subject_id AS entity_id,
       min(year(first_day)) FILTER (property = 'birth_date') AS born_from,
       max(year(first_day)) FILTER (property = 'birth_date') AS born_until,
       min(year(first_day)) FILTER (property = 'death_date') AS died_from,
       max(year(first_day)) FILTER (property = 'death_date') AS died_until
FROM facts
WHERE property IN ('birth_date', 'death_date') AND first_day IS NOT NULL
GROUP BY ALL;

-- Some tables know a person only by an id or a DocId, which stands in for the name until another source gives one.
-- The same goes for bodies and places.
CREATE TEMP TABLE stand_ins AS
SELECT value AS name FROM facts WHERE property IN ('described_in', 'table_id')
UNION SELECT name FROM records WHERE is_named_by_id(merge_key, name);

-- An entity goes by the name that most documents give it. Its years are filled in only where its sources agree.
CREATE TABLE entities AS
WITH spellings AS (
    SELECT entity_id, kind, name, count(*) AS documents, max(concept) AS concept,
           max(wikidata) AS wikidata, max(mcbd) AS mcbd, bool_or(nil) AS nil
    FROM records
    GROUP BY ALL
),
-- A table that has a person's name in two scripts gives first the one that its maker goes by.
seconds AS (
    SELECT DISTINCT entity_id, names.name, true AS is_second FROM names JOIN records USING (document, entity_id)
    SEMI JOIN (FROM documents WHERE genre = 'table') USING (document)
    WHERE kind = 'person' AND regexp_matches(names.name, '\p{Han}') <> regexp_matches(records.name, '\p{Han}')
),
merged AS (
    SELECT entity_id, kind,
           arg_min(name, (name IN (SELECT name FROM stand_ins), is_second NOTNULL, -documents, -length(name), name)) AS label,
           max(wikidata) AS wikidata,
           max(mcbd) AS mcbd,
           CASE WHEN max(wikidata) IS NOT NULL OR max(mcbd) IS NOT NULL THEN 'linked'
                WHEN bool_or(nil) THEN 'nil' ELSE 'unlinked' END AS link_state,
           arg_min(concept, (-documents, -length(name), name)) AS concept
    FROM spellings LEFT JOIN seconds USING (entity_id, name)
    GROUP BY entity_id, kind
)
SELECT merged.* REPLACE (coalesce(chosen, label) AS label),
       if(born_from = born_until, born_from, NULL)::INTEGER AS birth_year,
       if(died_from = died_until, died_from, NULL)::INTEGER AS death_year
FROM merged LEFT JOIN lives USING (entity_id) LEFT JOIN labels ON id = entity_id
ORDER BY entity_id;

UPDATE claims SET subject = label FROM entities WHERE subject_id = entity_id AND subject IN (FROM stand_ins);
UPDATE claims SET object = label FROM entities WHERE object_id = entity_id AND object IN (FROM stand_ins);
UPDATE claims SET place = label FROM entities WHERE place_id = entity_id AND place IN (FROM stand_ins);
UPDATE facts SET value = label FROM entities WHERE object_id = entity_id AND value IN (FROM stand_ins);

-- Nobody holds a post outside a known life, though what a source attests is never cut back.
UPDATE claims
SET possible_from = least(greatest(possible_from, born_from), first_year),
    possible_until = greatest(least(possible_until, died_until), certain_until)
FROM lives WHERE subject_id = entity_id;

CREATE TABLE roles AS
SELECT role_id, coalesce(any_value(chosen), arg_min(title, (-uses, title))) AS label, NULL::VARCHAR AS name_key
FROM (SELECT role_id, title, count(*) AS uses FROM claims WHERE role_id NOTNULL GROUP BY ALL)
LEFT JOIN labels ON id = role_id
GROUP BY role_id
ORDER BY role_id;
