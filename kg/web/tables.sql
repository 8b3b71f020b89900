-- The statements behind the pages, each under its name. A column "x>" is the address that "x" leads to.

-- counts
SELECT (SELECT count(*) FROM documents) AS documents, (SELECT count(DISTINCT post_id) FROM as_held() WHERE type = 'tenure') AS tenures,
       (SELECT count(DISTINCT post_id) FROM as_held() WHERE kind = 'study') AS studies, (SELECT count(*) FROM relations) AS relations,
       (SELECT count(DISTINCT post_id) FROM as_held() WHERE type = 'tenure' AND first_year ISNULL) AS undated,
       (SELECT histogram(kind) FROM entities) AS kinds;

-- coverage
SELECT first_year AS year, count(DISTINCT post_id) AS number FROM as_held() WHERE type = 'tenure' AND year NOTNULL GROUP BY 1 ORDER BY 1;

-- dated_documents
SELECT year(first_day) AS year, count(*) AS number FROM documents WHERE year NOTNULL GROUP BY 1 ORDER BY 1;

-- sources
SELECT coalesce(source, '(not given)') AS "source", '/documents' || coalesce('?source=' || url_encode(source), '') AS "source>",
       genre, count(*) AS documents, years(year(min(first_day)), year(max(last_day))) AS years
FROM documents GROUP BY documents.source, genre ORDER BY 4 DESC, 1, 3;

-- problem_kinds
SELECT kind, '/problems?kind=' || url_encode(kind) AS "kind>", severity, count(*) AS number
FROM problems GROUP BY kind, severity ORDER BY list_position(['error', 'warning', 'note'], severity), 4 DESC, 1;

-- problems
SELECT severity, kind, coalesce(document, problems.file) AS "document",
       '/document/' || document_id || coalesce('?at=' || start_char || '-' || end_char || '#passage', '') AS "document>",
       location, message
FROM problems LEFT JOIN documents USING (document)
WHERE ($kind ISNULL OR kind = $kind) AND ($document ISNULL OR document = $document) ORDER BY problems.rowid;

-- documents
SELECT document, '/document/' || document_id AS "document>", title, date, source, genre
FROM documents WHERE $source ISNULL OR source = $source ORDER BY rowid;

-- types
SELECT DISTINCT concept FROM entities WHERE kind = 'organization' AND concept NOTNULL ORDER BY 1;

-- entity
FROM entities WHERE entity_id = $id;

-- elsewhere
SELECT entity(entity_id) AS address FROM redirects WHERE old_id = $id
UNION ALL SELECT '/document/' || document_id FROM documents WHERE document_id = $id;

-- names
SELECT name, CASE type WHEN 'courtesy' THEN '字' WHEN 'art' THEN '號' ELSE type END AS type,
       document AS source, passage(mention_id) AS "source>"
FROM names WHERE entity_id = $id ORDER BY 2, 1, 3, 4;

-- authority
SELECT authority, item, label, birth_year AS born, death_year AS died, latitude, longitude
FROM authority_records WHERE entity_id = $id ORDER BY 1, 2;

-- facts
SELECT spelt(property) AS "property", value, entity(object_id) AS "value>", basis AS "known from", document AS source,
       if(document NOTNULL, passage(fact_id), NULL) AS "source>"
FROM facts WHERE subject_id = $id AND facts.property <> 'attributes' AND NOT list_contains($shown, facts.property) ORDER BY 1, 2, 5, 6;

-- relatives
SELECT if(subject_id = $id, relation, inverse) AS relation, label AS relative, entity(entity_id) AS "relative>",
       coalesce(passage, document) AS "passage", passage(relation_id) AS "passage>", document || if(machine, ' (machine-made)', '') AS source
FROM relations JOIN entities ON entity_id = if(subject_id = $id, object_id, subject_id)
WHERE kinship AND $id IN (subject_id, object_id) ORDER BY 1, 2, 5;

-- relations
SELECT subject AS "from", entity(subject_id) AS "from>", relation AS tie, object AS "to", entity(object_id) AS "to>",
       if(last_year NOTNULL, years(first_year, last_year), NULL) AS years,
       document || if(machine, ' (machine-made)', '') AS source, passage(relation_id) AS "source>"
FROM relations WHERE NOT kinship AND $id IN (subject_id, object_id) ORDER BY 3, 1, 4, 8;

-- variables
SELECT name AS variable, value, '/search?where=' || url_encode(name || '=' || value) AS "value>", about,
       document AS source, passage(claim_id) AS "source>"
FROM (SELECT *, NULL AS about, NULL AS claim_id FROM variables WHERE owner_id = $id
      UNION ALL
      SELECT variables.*, concat_ws(' · ', object, title), claim_id
      FROM variables JOIN claims ON claim_id = owner_id WHERE subject_id = $id)
ORDER BY about NULLS FIRST, claim_id, 1, 2, 5;

-- named_by
SELECT label AS name, entity(subject_id) AS "name>", spelt(property) AS "as", document AS source, if(document NOTNULL, passage(fact_id), NULL) AS "source>"
FROM facts LEFT JOIN entities ON entity_id = subject_id WHERE object_id = $id AND property <> 'part_of' ORDER BY 3, 1, 4, 5;

-- mentions
SELECT document AS source, '/document/' || document_id || coalesce('?at=' || start_char || '-' || end_char || '#passage', '') AS "source>",
       text AS wording, tag
FROM mentions WHERE entity_id = $id ORDER BY rowid;

-- merges
WITH own AS MATERIALIZED (
    SELECT record_id, min(name) AS name, min(document) AS first,
           min(document) || if(count(*) > 1, ' and ' || count(*) - 1 || ' more', '') AS documents
    FROM records WHERE entity_id = $id GROUP BY 1
)
SELECT one.name AS record, one.documents AS "in", '/document/' || url_encode(one.first) AS "in>",
       other.name AS "merged with", other.documents AS "from", '/document/' || url_encode(other.first) AS "from>", reason
FROM merges JOIN own one USING (record_id) LEFT JOIN own other ON other.record_id = nullif(merged_with, merges.record_id)
WHERE entity_id = $id ORDER BY 2, 1, 7;

-- namesakes
SELECT entity_id, birth_year FROM entities WHERE label = $label AND kind = $kind AND entity_id <> $id ORDER BY 1 LIMIT 12;

-- career
SELECT years(first_year, last_year) AS years, concat(concat_ws(' · ', title, field), if(acting, ' (acting)', ''), if(concurrent, ' (concurrent)', '')) AS "post or degree",
       organization AS organisation, entity(organization_id) AS "organisation>", place, entity(place_id) AS "place>",
       coalesce(passage, 'row ' || row, document) AS "passage", passage(id) AS "passage>", document AS source,
       concat_ws(', ', 'holder: ' || holder_basis, 'date: ' || date_basis, if(machine, 'machine-made', NULL)) AS basis
FROM affiliations WHERE person_id = $id ORDER BY coalesce(first_year, last_year), last_year, document, start_char, id;

-- find_colleagues
CREATE OR REPLACE TEMP TABLE fellows AS
WITH spells AS NOT MATERIALIZED (
    SELECT id AS tenure_id, person_id, organization_id, first_year, last_year, certain_until, possible_from, possible_until,
           start_earliest, end_latest FROM as_held() WHERE type = 'tenure'
)
SELECT b.person_id, organization_id, min({'grade': overlap_grade(a, b, NULL, NULL), 'id': b.tenure_id, 'first': b.first_year, 'last': b.last_year}) AS best
FROM (FROM spells WHERE person_id = $id) a JOIN (FROM spells WHERE organization_id IN $bodies) b USING (organization_id)
WHERE b.person_id <> $id AND overlap_grade(a, b, NULL, NULL) < 3 GROUP BY ALL;

-- colleagues
SELECT grade_name(best.grade) AS overlap, person.label AS colleague, entity(person_id) AS "colleague>", body.label AS organisation,
       entity(organization_id) AS "organisation>", years(best.first, best.last) AS "their years", passage(best.id) AS "their years>"
FROM fellows JOIN entities person ON person.entity_id = person_id JOIN entities body ON body.entity_id = organization_id
ORDER BY best.grade, 4, 2, 3;

-- family
WITH RECURSIVE below AS (
    SELECT $id AS id UNION SELECT subject_id FROM facts JOIN below ON object_id = id WHERE property = $property AND subject_id NOTNULL
) FROM below;

-- find_staff
CREATE OR REPLACE TEMP TABLE held AS
SELECT post_id, min(type) AS type, min(id) AS id, person_id, min(person) AS person, min(roles.label) AS title, min(field) AS field,
       role_id, organization_id, min(organization) AS organization, first_year, last_year, certain_until, possible_from,
       possible_until, string_agg(DISTINCT document, ', ' ORDER BY document) AS document, bool_and(machine) AS machine
FROM as_held() LEFT JOIN roles USING (role_id) WHERE organization_id IN $family GROUP BY ALL;

-- staff
SELECT if($year::INTEGER ISNULL, NULL, grade_name(grade)) AS "in that year",
       years(first_year, last_year) AS years, person, entity(person_id) AS "person>", title, organization AS unit,
       entity(organization_id) AS "unit>", document || if(machine, ' (machine-made)', '') AS source, passage(id) AS "source>"
FROM (SELECT *, claim_grade(first_year, certain_until, possible_from, possible_until, $year::INTEGER, $year::INTEGER) AS grade FROM held)
WHERE type = $post AND grade < 3 ORDER BY grade, first_year, last_year, person, id;

-- staff_by_year
SELECT year, count(DISTINCT person_id) AS number
FROM (SELECT person_id, unnest(generate_series(first_year, certain_until)) AS year FROM held WHERE type = $post) GROUP BY 1 ORDER BY 1;

-- graduates
SELECT years(first_year, last_year) AS years, person, entity(person_id) AS "person>", title AS degree, field, document AS source,
       passage(id) AS "source>"
FROM held WHERE type <> $post ORDER BY first_year, person, id;

-- successions
WITH holders AS (
    SELECT role_id, min(title) AS title, person_id, min(person) AS person, first_year, max(last_year) AS last_year, min(id) AS id
    FROM held WHERE type = $post AND organization_id = $id AND first_year NOTNULL AND role_id NOTNULL GROUP BY ALL
), pairs AS (
    SELECT holders AS one, lead(holders) OVER (PARTITION BY role_id ORDER BY first_year, last_year, id) AS other FROM holders
)
SELECT one.title, one.person AS holder, entity(one.person_id) AS "holder>", years(one.first_year, one.last_year) AS years,
       passage(one.id) AS "years>", other.person AS "next known holder", entity(other.person_id) AS "next known holder>",
       years(other.first_year, other.last_year) AS "their years", passage(other.id) AS "their years>"
FROM pairs WHERE one.person_id <> other.person_id AND one.first_year < other.first_year ORDER BY 1, one.first_year, one.id;

-- units
SELECT label AS unit, entity(entity_id) AS "unit>", (SELECT count(DISTINCT person_id) FROM held WHERE organization_id = entity_id) AS people,
       document AS source, passage(fact_id) AS "source>"
FROM (SELECT subject_id AS entity_id, min(document) AS document, arg_min(fact_id, (document, fact_id)) AS fact_id
      FROM facts WHERE property = 'part_of' AND object_id IN $family GROUP BY 1)
JOIN entities USING (entity_id) ORDER BY 1, 2;

-- posts_here
SELECT years(first_year, last_year) AS years, person, entity(person_id) AS "person>", title, organization AS organisation,
       entity(organization_id) AS "organisation>", document AS source, passage(id) AS "source>"
FROM affiliations WHERE place_id IN $family ORDER BY first_year, id;

-- whereabouts
SELECT province, country, latitude, longitude, precision, decided AS "how it was decided", point_from AS "coordinates from"
FROM places WHERE entity_id = $id;

-- claim_passage
SELECT document_id, start_char, end_char, mention_ids FROM claims WHERE claim_id = $id;

-- fact_passage
SELECT document_id, mention_id FROM facts WHERE fact_id = $id;

-- mention_passage
SELECT document_id, start_char, end_char FROM mentions WHERE mention_id = $id;

-- quoted_passage
SELECT start_char, end_char FROM claims WHERE document = $document AND passage = $quoted ORDER BY 1 LIMIT 1;

-- evidence
SELECT subject AS "from", entity(subject_id) AS "from>", title AS tie, object AS "to", entity(object_id) AS "to>",
       years(first_year, last_year) AS years, coalesce(passage, document) AS "passage", passage(claim_id) AS "passage>", document AS source
FROM claims WHERE claim_id IN $ids ORDER BY object, subject, first_year, claim_id;

-- document
FROM documents WHERE rowid = (SELECT min(rowid) FROM documents WHERE document_id = $id OR document = $id);

-- spans
SELECT mention_id, start_char, end_char, tag, concept, entity_id, date, machine FROM mentions
WHERE document_id = $document_id AND start_char < $end AND end_char > $start ORDER BY start_char, end_char DESC, rowid;

-- arrows
SELECT source_id, target_id, role, label FROM links WHERE document = $document ORDER BY rowid;

-- links
WITH own AS MATERIALIZED (SELECT mention_id, text, start_char FROM mentions WHERE document_id = $document_id)
SELECT one.text AS "from", passage(source_id) AS "from>", concat_ws(' ', role, label) AS link, other.text AS "to", passage(target_id) AS "to>"
FROM links JOIN own one ON one.mention_id = source_id JOIN own other ON other.mention_id = target_id
WHERE document = $document ORDER BY one.start_char, other.start_char, role;

-- claims
SELECT person, entity(person_id) AS "person>", title AS "post or degree", passage(id) AS "post or degree>", organization AS organisation,
       entity(organization_id) AS "organisation>", years(first_year, last_year) AS years
FROM affiliations WHERE document = $document ORDER BY start_char, id;

-- stated_relations
SELECT subject AS "from", entity(subject_id) AS "from>", relation AS tie, passage(relation_id) AS "tie>", object AS "to",
       entity(object_id) AS "to>"
FROM relations WHERE document = $document ORDER BY start_char, relation_id;

-- annotations
SELECT text, passage(mention_id) AS "text>", tag, coalesce(date, wikidata, if(entity_id NOTNULL, 'entity', NULL)) AS "read as",
       entity(entity_id) AS "read as>"
FROM mentions WHERE document_id = $document_id ORDER BY start_char, end_char DESC, rowid;

-- extent
SELECT min(first_year) AS first, max(certain_until) AS last FROM affiliations;
