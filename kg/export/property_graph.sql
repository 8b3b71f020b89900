-- The typed property graph. A claim with no organisation leads to its place, or else to its title.
CREATE OR REPLACE TEMP VIEW plain_nodes AS
(SELECT entity_id AS id, label, kind, concept, wikidata, mcbd, link_state, birth_year, death_year, mentioned_only, sector,
        province, country
 FROM entities LEFT JOIN (SELECT entity_id, province, country FROM places) USING (entity_id) ORDER BY id)
UNION ALL BY NAME
SELECT document_id AS id, document AS label, 'document' AS kind, date, source, genre FROM documents
UNION ALL BY NAME
SELECT role_id AS id, label, 'role' AS kind FROM roles
WHERE role_id IN (SELECT role_id FROM claims WHERE object_id ISNULL AND place_id ISNULL);

CREATE OR REPLACE TEMP VIEW plain_edges AS
SELECT claim_id AS id, subject_id AS source, coalesce(object_id, place_id, role_id) AS target, {edge_type} AS type,
       title, field, relation, place,
       first_year, last_year, certain_until, possible_from, possible_until, date_text, acting, concurrent, machine,
       document, row, passage
FROM claims WHERE target NOTNULL
UNION ALL BY NAME
SELECT fact_id AS id, coalesce(subject_id, document_id) AS source, object_id AS target, property AS type, document
FROM facts WHERE object_id NOTNULL
UNION ALL BY NAME
(SELECT document_id || '-' || entity_id AS id, entity_id AS source, document_id AS target,
        if(entity_id = subject_id, 'subject_of', 'mentioned_in') AS type, document
 FROM (SELECT DISTINCT entity_id, document FROM records) JOIN documents USING (document) ORDER BY id);
