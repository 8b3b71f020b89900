-- People's birthplaces and native places, less those that the graph also has more exactly.
WITH said AS MATERIALIZED (
    SELECT fact_id, subject_id, property, object_id, value, document, decided, latitude
    FROM facts LEFT JOIN graph.places ON entity_id = object_id WHERE property IN ('birth_place', 'native_place')
),
nested AS MATERIALIZED (FROM nested_places()),
pairs AS (
    SELECT one.fact_id,
           (other.object_id, one.object_id) IN (FROM nested) AS is_wider,
           (one.object_id, other.object_id) IN (FROM nested) AS is_narrower,
           -- It cannot be located, and another source gives a place that can and that does not dispute it.
           one.decided IN ('unknown', 'unlisted') AND one.latitude ISNULL AND other.latitude NOTNULL
           AND one.document <> other.document
           AND subject_id NOT IN (SELECT person_id FROM disputes WHERE topic IN ('birthplace', 'native place')) AS is_vaguer
    FROM said AS one JOIN said AS other USING (subject_id, property) WHERE one.object_id <> other.object_id
)
SELECT subject_id, property, object_id, value
FROM said ANTI JOIN (FROM pairs WHERE (is_wider OR is_vaguer) AND NOT is_narrower) USING (fact_id)
