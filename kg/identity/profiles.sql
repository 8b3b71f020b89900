-- One row for each entity, with the fields of a Profile.
WITH named AS (
    SELECT entity_id,
           list_sort(list(DISTINCT name) FILTER (NOT is_byname(type))) AS names,
           list_sort(list(DISTINCT name) FILTER (is_byname(type))) AS courtesy_names
    FROM (SELECT entity_id, name, 'own' AS type FROM records UNION ALL SELECT entity_id, name, type FROM names WHERE document NOTNULL)
    GROUP BY entity_id
),
recorded AS (
    SELECT entity_id, median(birth_year)::INTEGER AS born, bool_and(is_local(merge_key)) AS is_local,
           arg_min(key, (document, record_id)) AS key, min(document) AS document
    FROM records GROUP BY entity_id
),
placed AS (
    SELECT subject_id AS entity_id, list_sort(list(DISTINCT value)) AS places
    FROM facts WHERE property IN ('native_place', 'birth_place') GROUP BY ALL
),
employed AS (
    SELECT person_id AS entity_id, list_sort(list(DISTINCT organization_id) FILTER (organization_id NOTNULL)) AS employers,
           min(first_year) AS first_year, max(last_year) AS last_year
    FROM affiliations
    GROUP BY ALL
)
SELECT entity_id, kind, label, list_prepend(label, list_filter(names, lambda name: name <> label)),
       coalesce(courtesy_names, []), coalesce(places, []), coalesce(birth_year, born), death_year, wikidata, mcbd,
       link_state, coalesce(employers, []), first_year, last_year, is_local, key, document
FROM entities
JOIN named USING (entity_id) JOIN recorded USING (entity_id)
LEFT JOIN placed USING (entity_id) LEFT JOIN employed USING (entity_id)
ORDER BY entity_id
