-- The statements behind the pages, each under its name. A column "x>" is the address that "x" leads to.
-- The columns `cited` and `entry` hold documents, which are shown as a reader knows them (citing.py).

-- counts
SELECT (SELECT count(*) FROM documents) AS documents, (SELECT count(*) FROM relations) AS relations,
       (SELECT histogram(kind) FROM entities) AS kinds, (SELECT count(*) FROM entities WHERE mentioned_only) AS mentioned_only,
       count(DISTINCT post_id) FILTER (type = 'tenure') AS tenures, count(*) FILTER (kind = 'study') AS studies,
       count(DISTINCT post_id) FILTER (type = 'tenure' AND first_year ISNULL) AS undated
FROM as_held();

-- coverage
SELECT first_year AS year, count(DISTINCT post_id) AS number FROM as_held() WHERE type = 'tenure' AND year NOTNULL GROUP BY 1 ORDER BY 1;

-- dated_documents
SELECT year(first_day) AS year, count(*) AS number FROM documents WHERE year NOTNULL GROUP BY 1 ORDER BY 1;

-- sources
SELECT coalesce(source, '(not given)') AS "source",
       '/documents?' || coalesce('source=' || url_encode(source), 'no_source=on') || coalesce('&genre=' || url_encode(genre), '&no_genre=on') AS "source>",
       genre, count(*) AS documents, years(year(min(first_day)), year(max(last_day))) AS years
FROM documents GROUP BY documents.source, genre ORDER BY 4 DESC, 1, 3;

-- problem_kinds
SELECT kind, '/problems?kind=' || url_encode(kind) AS "kind>", severity, count(*) AS number
FROM problems GROUP BY kind, severity ORDER BY list_position(['error', 'warning', 'note'], severity), 4 DESC, 1;

-- problems
SELECT severity, kind, coalesce(document, problems.file) AS "document",
       '/document/' || document_id || '?problem=' || problems.rowid || if(start_char ISNULL, '', '#passage') AS "document>",
       location, message
FROM problems LEFT JOIN documents USING (document)
WHERE ($kind ISNULL OR kind = $kind) AND ($document ISNULL OR document = $document) ORDER BY problems.rowid;

-- documents
SELECT document AS entry, '/document/' || document_id AS "entry>", source, date, genre, document AS "its name"
FROM documents
WHERE ($source ISNULL OR source = $source) AND (NOT $no_source OR source ISNULL)
  AND ($genre ISNULL OR genre = $genre) AND (NOT $no_genre OR genre ISNULL) ORDER BY rowid;

-- types
SELECT DISTINCT concept FROM entities WHERE kind = 'organization' AND concept NOTNULL ORDER BY 1;

-- entity
FROM entities WHERE entity_id = $id;

-- elsewhere
SELECT entity(entity_id) AS address FROM redirects WHERE old_id = $id
UNION ALL SELECT '/document/' || document_id FROM documents WHERE document_id = $id;

-- names
SELECT name, type || if(is_byname(type), ' name', '') AS type,
       document AS cited, passage(mention_id) AS "cited>"
FROM names WHERE entity_id = $id ORDER BY 2, 1, 3, 4;

-- authority
SELECT authority, item, label, birth_year AS born, death_year AS died, latitude, longitude
FROM authority_records WHERE entity_id = $id ORDER BY 1, 2;

-- facts
SELECT spelt(property) AS "property", value, entity(object_id) AS "value>", basis AS "known from", document AS cited,
       if(document NOTNULL, passage(fact_id), NULL) AS "cited>"
FROM facts WHERE subject_id = $id AND facts.property NOT IN ('attributes', 'described_in') AND NOT list_contains($shown, facts.property) ORDER BY 1, 2, 5, 6;

-- relatives
SELECT if(subject_id = $id, relation, inverse) AS relation, label AS relative, entity(entity_id) AS "relative>",
       coalesce(passage, document) AS "passage", passage(relation_id) AS "passage>", document AS cited, made_by(machine) AS "made by"
FROM relations JOIN entities ON entity_id = if(subject_id = $id, object_id, subject_id)
WHERE kinship AND $id IN (subject_id, object_id) ORDER BY 1, 2, 5;

-- relations
SELECT subject AS "from", entity(subject_id) AS "from>", relation AS tie, object AS "to", entity(object_id) AS "to>",
       if(last_year NOTNULL, years(first_year, last_year), NULL) AS years,
       document AS cited, made_by(machine) AS "made by", passage(relation_id) AS "cited>"
FROM relations WHERE NOT kinship AND $id IN (subject_id, object_id) ORDER BY 3, 1, 4, 8;

-- variables
SELECT name AS variable, value, '/search?where=' || url_encode(name || '=' || value) AS "value>", about,
       document AS cited, passage(claim_id) AS "cited>"
FROM (SELECT *, NULL AS about, NULL AS claim_id FROM variables WHERE owner_id = $id
      UNION ALL
      SELECT variables.*, concat_ws(' · ', object, title), claim_id
      FROM variables JOIN claims ON claim_id = owner_id WHERE subject_id = $id)
ORDER BY about NULLS FIRST, claim_id, 1, 2, 5;

-- named_by
SELECT label AS name, entity(subject_id) AS "name>", spelt(property) AS "as", document AS cited, if(document NOTNULL, passage(fact_id), NULL) AS "cited>"
FROM facts LEFT JOIN entities ON entity_id = subject_id WHERE object_id = $id AND property <> 'part_of' ORDER BY 3, 1, 4, 5;

-- mentions
SELECT text AS wording, '/document/' || document_id || coalesce('?at=' || start_char || '-' || end_char || '#passage', '') AS "wording>",
       document AS entry, document AS cited
FROM mentions WHERE rowid IN $rowids ORDER BY rowid;

-- mention_rows
SELECT rowids FROM mention_rows WHERE entity_id = $id;

-- merges
WITH own AS MATERIALIZED (
    SELECT record_id, min(name) AS name, list(document) AS documents, '/document/' || url_encode(min(document)) AS address
    FROM records WHERE entity_id = $id GROUP BY 1
)
SELECT one.name AS record, one.documents AS cited, one.address AS "cited>", other.name AS "merged with",
       other.address AS "merged with>", reason
FROM merges JOIN own one USING (record_id) LEFT JOIN own other ON other.record_id = nullif(merged_with, merges.record_id)
WHERE entity_id = $id ORDER BY one.address, 1, reason;

-- namesakes
SELECT entity_id, birth_year FROM entities WHERE label = $label AND kind = $kind AND entity_id <> $id ORDER BY 1 LIMIT 12;

-- career
SELECT years(first_year, last_year) AS years, concat(concat_ws(' · ', title, field), if(acting, ' (acting)', ''), if(concurrent, ' (concurrent)', '')) AS "post or degree",
       organization AS organisation, entity(organization_id) AS "organisation>", place, entity(place_id) AS "place>",
       coalesce('row ' || row, passage, document) AS "passage", passage(id) AS "passage>", document AS cited, made_by(machine) AS "made by",
       concat_ws(', ', 'holder: ' || nullif(holder_basis, 'row'), 'date: ' || nullif(date_basis, 'row')) AS basis
FROM affiliations WHERE person_id = $id ORDER BY coalesce(first_year, last_year), last_year, document, start_char, id;

-- colleagues
SELECT grade_name(grade) AS overlap, person AS colleague, entity(person_id) AS "colleague>", organization AS organisation,
       entity(organization_id) AS "organisation>", years(first_year, last_year) AS "their years", passage(id) AS "their years>"
FROM colleagues_of($id, $bodies) ORDER BY grade, organization, person, person_id, organization_id;

-- family
WITH RECURSIVE below AS (
    SELECT $id AS id UNION SELECT subject_id FROM facts JOIN below ON object_id = id WHERE property = $property AND subject_id NOTNULL
) FROM below;

-- staff
SELECT if($year::INTEGER ISNULL, NULL, grade_name(grade)) AS "in that year",
       years(first_year, last_year) AS years, person, entity(person_id) AS "person>", title, organization AS unit,
       entity(organization_id) AS "unit>", documents AS cited, passage(id) AS "cited>", made_by(machine) AS "made by"
FROM staff_of($family, $year) ORDER BY grade, first_year, last_year, person, id;

-- staff_by_year
FROM staff_by_year($family) ORDER BY year;

-- graduates
SELECT years(first_year, last_year) AS years, person, entity(person_id) AS "person>", title AS degree, field, documents AS cited,
       passage(id) AS "cited>", made_by(machine) AS "made by"
FROM held_posts(bodies := $family) WHERE type <> 'tenure' ORDER BY first_year, person, id;

-- successions
SELECT one.title, one.person AS holder, entity(one.person_id) AS "holder>", years(one.first_year, one.last_year) AS years,
       passage(one.id) AS "years>", other.person AS "next known holder", entity(other.person_id) AS "next known holder>",
       years(other.first_year, other.last_year) AS "their years", passage(other.id) AS "their years>"
FROM successions_in($id) ORDER BY 1, one.first_year, one.id;

-- units
SELECT label AS unit, entity(entity_id) AS "unit>", (SELECT count(DISTINCT person_id) FROM held_claims WHERE organization_id IN $family AND organization_id = entity_id) AS people,
       document AS cited, passage(fact_id) AS "cited>"
FROM (SELECT subject_id AS entity_id, min(document) AS document, arg_min(fact_id, (document, fact_id)) AS fact_id
      FROM facts WHERE property = 'part_of' AND object_id IN $family GROUP BY 1)
JOIN entities USING (entity_id) ORDER BY 1, 2;

-- posts_here
SELECT years(first_year, last_year) AS years, person, entity(person_id) AS "person>", title, organization AS organisation,
       entity(organization_id) AS "organisation>", documents AS cited, passage(id) AS "cited>", made_by(machine) AS "made by"
FROM held_posts(places := $family) ORDER BY first_year, id;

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

-- document
FROM documents WHERE rowid = (SELECT min(rowid) FROM documents WHERE document_id = $id OR document = $id);

-- spans
SELECT mention_id, start_char, end_char, text, tag, mentions.concept, entity_id, label, date, machine
FROM mentions LEFT JOIN entities USING (entity_id)
WHERE document_id = $document_id AND start_char < $end AND end_char > $start ORDER BY start_char, end_char DESC, mentions.rowid;

-- arrows
SELECT source_id, target_id, role FROM links WHERE document = $document ORDER BY rowid;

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
SELECT text, passage(mention_id) AS "text>", tag, coalesce(date, label, mentions.wikidata) AS "read as", entity(entity_id) AS "read as>"
FROM mentions LEFT JOIN entities USING (entity_id) WHERE document_id = $document_id ORDER BY start_char, end_char DESC, mentions.rowid;

-- extent
SELECT min(first_year) AS first, max(certain_until) AS last FROM affiliations;

-- problem
FROM problems WHERE rowid = $problem AND document = $document;

-- mentioned_together
SELECT document AS entry, document AS cited, text AS wording, passage(mention_id) AS "wording>", made_by(machine) AS "made by"
FROM mentions WHERE entity_id IN $ends AND document IN $documents ORDER BY document, start_char, mention_id;
