-- The tables of a deposit. Each is described in codebook.toml, and is in an order that leaves no ties.
-- A column `id` is not written: it names the rows' entity or claim, whose variables are added as further columns.

CREATE TEMP VIEW standard_claims AS
SELECT claim.*, subject.label AS subject_standard, object.label AS object_standard, role.label AS title_standard,
       location.label AS place_standard, coalesce(folds.post_id, claim_id) AS post_id
FROM claims AS claim
LEFT JOIN entities AS subject ON subject.entity_id = claim.subject_id
LEFT JOIN entities AS object ON object.entity_id = claim.object_id
LEFT JOIN entities AS location ON location.entity_id = claim.place_id
LEFT JOIN roles AS role ON role.role_id = claim.role_id
LEFT JOIN folds USING (claim_id);

-- The dates and the evidence, with which every table of claims ends.
CREATE TEMP VIEW claim_details AS
SELECT claim_id AS id, date_text, date_basis, first_year, last_year, start_earliest, start_latest, end_earliest, end_latest,
       certain_until, possible_from, possible_until, holder_basis, machine, document, row, passage, start_char, end_char,
       mention_ids
FROM claims;

CREATE TEMP VIEW deposit_persons AS
WITH homes AS (
    SELECT subject_id AS entity_id, property,
           string_agg(DISTINCT coalesce(label, value), '{several}' ORDER BY coalesce(label, value)) AS place,
           string_agg(DISTINCT province, '{several}' ORDER BY province) AS province
    FROM origins LEFT JOIN places ON places.entity_id = object_id
    GROUP BY ALL
)
SELECT entity_id AS id, entity_id AS person_id, label, birth_year, death_year,
       birth.place AS birth_place, birth.province AS birth_province,
       native.place AS native_place, native.province AS native_province, mentioned_only, wikidata, mcbd
FROM entities
LEFT JOIN (FROM homes WHERE property = 'birth_place') AS birth USING (entity_id)
LEFT JOIN (FROM homes WHERE property = 'native_place') AS native USING (entity_id)
WHERE kind = 'person' ORDER BY label, entity_id;

CREATE TEMP VIEW deposit_organizations AS
SELECT entity_id AS id, entity_id AS organization_id, label, concept, sector, sector_basis, wikidata, mcbd
FROM entities WHERE kind = 'organization' ORDER BY label, entity_id;

CREATE TEMP VIEW deposit_places AS
SELECT entity_id AS id, entity_id AS place_id, entities.label, province, country, latitude, longitude, precision, decided,
       point_from, wikidata
FROM entities LEFT JOIN places USING (entity_id) WHERE kind = 'place' ORDER BY entities.label, entity_id;

CREATE TEMP VIEW deposit_entities AS
SELECT entity_id, label, kind, concept, link_state, wikidata, mcbd FROM entities ORDER BY kind, label, entity_id;

CREATE TEMP VIEW deposit_careers AS
SELECT post_id, person_id, person AS person_standard, title AS title_standard, organization_id,
       organization AS organization_standard, place AS place_standard, first_year, last_year, disputed, documents, tenure_ids
FROM careers ORDER BY person, person_id, first_year, last_year, post_id;

CREATE TEMP VIEW deposit_tenures AS
SELECT claim_id AS tenure_id, post_id, subject_id AS person_id, subject AS person, subject_standard AS person_standard,
       title, title_standard, object_id AS organization_id, object AS organization, object_standard AS organization_standard,
       place_id, place, place_standard, verb, acting, concurrent, details.*
FROM standard_claims JOIN claim_details AS details ON id = claim_id WHERE kind = 'tenure'
ORDER BY subject_standard, subject_id, details.document, details.row, details.start_char, claim_id;

CREATE TEMP VIEW deposit_studies AS
SELECT claim_id AS study_id, post_id AS schooling_id, subject_id AS person_id, subject AS person,
       subject_standard AS person_standard, title AS degree, title_standard AS degree_standard, field,
       object_id AS organization_id, object AS organization, object_standard AS organization_standard,
       place_id, place, place_standard, details.*
FROM standard_claims JOIN claim_details AS details ON id = claim_id WHERE kind = 'study'
ORDER BY subject_standard, subject_id, details.document, details.row, details.start_char, claim_id;

CREATE TEMP VIEW deposit_relations AS
SELECT claim_id AS relation_id, subject_id, subject, subject_standard, title AS wording, relation, kinship,
       object_id, object, object_standard, place_id, place, place_standard, details.*
FROM standard_claims JOIN claim_details AS details ON id = claim_id WHERE kind = 'relation'
ORDER BY subject_standard, subject_id, details.document, details.row, details.start_char, claim_id;

-- The facts `attributes` are the variables once more, as JSON.
CREATE TEMP VIEW deposit_facts AS
SELECT fact_id, subject_id, subject.label AS subject_standard, property, value, object_id, object.label AS object_standard,
       first_day, last_day, basis, document, mention_id
FROM facts
LEFT JOIN entities AS subject ON subject.entity_id = subject_id
LEFT JOIN entities AS object ON object.entity_id = object_id
WHERE property <> 'attributes' ORDER BY subject_standard, subject_id, property, fact_id;

CREATE TEMP VIEW deposit_names AS
SELECT entity_id, label, name, type, document, mention_id FROM names JOIN entities USING (entity_id)
ORDER BY label, entity_id, name, type, document, mention_id;

CREATE TEMP VIEW deposit_variables AS SELECT name, owner, owner_id, value, document FROM variables ORDER BY ALL;

CREATE TEMP VIEW deposit_documents AS
SELECT document, document_id, title, source, date, genre, language, subject_id, text FROM documents ORDER BY document;

CREATE TEMP VIEW deposit_mentions AS
SELECT mention_id, document, start_char, end_char, text, entity_id, label, tag, mentions.concept, date, inside, machine
FROM mentions LEFT JOIN entities USING (entity_id) ORDER BY document, start_char, end_char DESC, mention_id;

CREATE TEMP VIEW deposit_decisions AS
SELECT row, decision, decisions.entity_id, one.label, other_id, other.label AS other_label, link, applied
FROM decisions
LEFT JOIN entities AS one ON one.entity_id = decisions.entity_id
LEFT JOIN entities AS other ON other.entity_id = other_id
ORDER BY ALL;

CREATE TEMP VIEW deposit_corrections AS SELECT subject, source, standard, file, row FROM ({corrections}) ORDER BY ALL;

CREATE TEMP VIEW deposit_merges AS
WITH named AS (SELECT record_id, min(name) AS name FROM records GROUP BY ALL)
SELECT entity_id, label, one.name, other.name AS other_name, reason
FROM merges JOIN entities USING (entity_id)
LEFT JOIN named AS one ON one.record_id = merges.record_id
LEFT JOIN named AS other ON other.record_id = merged_with
ORDER BY label, entity_id, one.name, other_name, reason;

CREATE TEMP VIEW deposit_redirects AS SELECT old_id, entity_id FROM redirects ORDER BY ALL;

CREATE TEMP VIEW deposit_disputes AS
SELECT person_id, label AS person_standard, topic, id AS statement_id, wording, document, other_id AS other_statement_id,
       other_wording, other_document
FROM disputes JOIN entities ON entity_id = person_id ORDER BY label, person_id, topic, id, other_id, wording, other_wording;

CREATE TEMP VIEW deposit_problems AS SELECT severity, kind, file, document, location, message FROM problems ORDER BY ALL;
