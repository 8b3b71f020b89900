-- What people, and no program, have said of those with a Wikidata item.

CREATE TEMP VIEW confirmed_links AS
SELECT entity_id, link AS wikidata FROM decisions WHERE applied AND decision = 'same' AND link NOTNULL;

-- The entities with an item, less those whose link only a program made.
CREATE TEMP VIEW items AS
SELECT entity_id, kind, wikidata FROM entities
WHERE wikidata NOTNULL AND (
    (entity_id, wikidata) IN (FROM confirmed_links)
    OR entity_id NOT IN (
        SELECT entity_id FROM mentions WHERE entity_id NOTNULL AND wikidata NOTNULL
        GROUP BY entity_id HAVING bool_and(machine)
    )
);

-- A person in a document in which someone marked them.
CREATE TEMP TABLE attested AS
SELECT entity_id, items.wikidata AS item, document, bool_or(machine) AS partly_machine,
       list(DISTINCT text) FILTER (NOT machine) AS wordings
FROM items JOIN graph.mentions USING (entity_id)
WHERE kind = 'person' GROUP BY ALL HAVING NOT bool_and(machine);

-- Some tables know a person only by a DocId or a NameID, which then stands in for the name.
CREATE TEMP VIEW stand_in_names AS
SELECT subject_id AS entity_id, value AS name FROM graph.facts WHERE property = 'described_in'
UNION SELECT subject_id, value ->> 'person_id' FROM graph.facts WHERE property = 'attributes'
UNION SELECT person_id, attributes ->> 'person_id' FROM graph.affiliations;

CREATE TEMP VIEW attested_names AS
SELECT item, name, type FROM (
    SELECT entity_id, item, name, 'record' AS type FROM attested JOIN records USING (entity_id, document)
    WHERE NOT partly_machine OR list_contains(wordings, name)
    UNION ALL
    -- A 字 or a 號 is never proposed, and counts against the same name elsewhere whoever marked it.
    SELECT entity_id, wikidata, name, type FROM items JOIN names USING (entity_id)
    WHERE kind = 'person'
      AND (is_byname(type) OR mention_id IN (SELECT mention_id FROM mentions WHERE NOT machine))
) ANTI JOIN stand_in_names USING (entity_id, name);

CREATE TEMP VIEW life_dates AS
SELECT item, property, first_day, last_day, mentions.date AS edtf, facts.document
FROM facts
JOIN attested ON attested.entity_id = subject_id AND attested.document = facts.document
JOIN mentions USING (mention_id)
WHERE property IN ('birth_date', 'death_date') AND first_day NOTNULL AND NOT machine;

-- An annotator links a body to its modern successor, so a body counts only if a review confirmed its link.
CREATE TEMP VIEW proposed_affiliations AS
WITH doubtful AS (SELECT document, start_char, end_char, machine FROM mentions WHERE machine OR contains(date, '~')),
checked AS (
    SELECT claims.*, item, body.wikidata AS body,
           -- NULL if the passage is sound, false if it has a rough date, and true if it has a machine-made span.
           (SELECT bool_or(doubtful.machine) FROM doubtful
            WHERE doubtful.document = claims.document
              AND doubtful.start_char < claims.end_char AND claims.start_char < doubtful.end_char) AS machine_in_passage
    FROM affiliations AS claims
    JOIN attested ON attested.entity_id = person_id AND attested.document = claims.document
    JOIN entities AS body ON body.entity_id = organization_id
    WHERE NOT claims.machine AND (body.entity_id, body.wikidata) IN (FROM confirmed_links)
)
SELECT item, kind, body, list(DISTINCT document) AS documents,
       bool_and(date_basis IS NOT DISTINCT FROM 'stated' AND machine_in_passage ISNULL) AS dates_are_stated,
       list(start_earliest) || list(start_latest) AS start_days, list(end_earliest) || list(end_latest) AS end_days
FROM checked WHERE machine_in_passage IS NOT true GROUP BY item, kind, body;

CREATE TEMP VIEW linked_works AS
SELECT DISTINCT name_key, items.wikidata FROM items JOIN records USING (entity_id) WHERE items.kind = 'work';
