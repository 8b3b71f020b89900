-- What entities and titles answer to: the rows of `Name` in lookup.py.
WITH wordings AS (
    SELECT entity_id, 'name' AS form, name AS text, name_key FROM records
    UNION ALL SELECT entity_id, if(is_byname(type), 'byname', 'name'), name, name_key FROM names
    UNION ALL SELECT entity_id, 'name', label, label FROM entities
    UNION ALL SELECT entity_id, 'id', entity_id, NULL FROM entities
    UNION ALL SELECT entity_id, 'id', wikidata, NULL FROM entities
    UNION ALL SELECT entity_id, 'id', old_id, NULL FROM redirects
)
SELECT DISTINCT id, (SELECT value FROM graph_info WHERE key = 'base_iri') || id AS iri, kind, label, form, text
FROM (SELECT entity_id AS id, kind, label, form, text, name_key FROM wordings JOIN entities USING (entity_id)
      UNION ALL SELECT role_id, 'title', label, 'name', unnest([label, name_key]), NULL FROM roles)
WHERE kind IN $kinds AND (len($texts) = 0 AND form <> 'id' OR text IN $texts OR name_key IN $texts) AND text NOTNULL
ORDER BY ALL;
