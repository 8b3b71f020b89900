-- Every name of every entity, and what search filters by. Entities are numbered in the order of their prominence:
-- the subjects of biographies, then those of rows, and among them those in most documents.
CREATE TEMP TABLE listed AS
WITH attested AS (
    SELECT unnest([person_id, organization_id, place_id]) AS entity_id, first_year, coalesce(certain_until, last_year) AS last_year
    FROM affiliations
    UNION ALL
    SELECT entity_id, year(first_day), year(last_day) FROM records JOIN documents USING (document) WHERE genre IS DISTINCT FROM 'biography'
)
SELECT (row_number() OVER (ORDER BY entries ISNULL, coalesce(mentioned_only, false), documents DESC, label, entity_id))::INTEGER AS n,
       entity_id, label, kind, concept, birth_year, death_year, first_year, last_year, documents, bynames,
       coalesce(entries, [first_document]) AS main_documents
FROM entities
LEFT JOIN (SELECT entity_id, count(DISTINCT document) AS documents, min(document) AS first_document FROM records GROUP BY 1)
    USING (entity_id)
LEFT JOIN (SELECT subject_id AS entity_id, list_sort(list(document)) AS entries FROM documents GROUP BY 1) USING (entity_id)
LEFT JOIN (SELECT entity_id, array_to_string(list_sort(list_distinct(list(name))), ', ') AS bynames
           FROM names WHERE is_byname(type) GROUP BY 1) USING (entity_id)
LEFT JOIN (SELECT entity_id, min(coalesce(first_year, last_year)) AS first_year, max(last_year) AS last_year FROM attested GROUP BY 1)
    USING (entity_id)
ORDER BY n;

CREATE TEMP TABLE findable AS
SELECT n, name_key, form, min(name) AS name
FROM (SELECT entity_id, name, name_key, 'name' AS form FROM records
      UNION SELECT entity_id, name, name_key, if(is_byname(type), 'byname', 'name') FROM names
      UNION SELECT entity_id, label, lower(label), 'name' FROM entities
      UNION SELECT entity_id, wikidata, lower(wikidata), 'id' FROM entities WHERE wikidata NOTNULL)
JOIN listed USING (entity_id) GROUP BY ALL;

-- The places and the types of organisation that an entity has to do with.
CREATE TEMP TABLE placed AS
SELECT DISTINCT one.n, place.n AS place
FROM (SELECT unnest([person_id, organization_id]) AS id, place_id FROM affiliations
      UNION ALL SELECT subject_id, object_id FROM facts UNION ALL SELECT entity_id, entity_id FROM entities)
JOIN listed one ON one.entity_id = id JOIN listed place ON place.entity_id = place_id AND place.kind = 'place';

CREATE TEMP TABLE typed AS
SELECT DISTINCT one.n, body.concept
FROM (SELECT person_id AS id, organization_id FROM affiliations UNION ALL SELECT entity_id, entity_id FROM entities)
JOIN listed one ON one.entity_id = id JOIN listed body ON body.entity_id = organization_id AND body.kind = 'organization';
