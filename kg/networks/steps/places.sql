-- Pizarro's places: the people who share exactly one set of institutions.
CREATE TEMP TABLE places AS
SELECT row_number() OVER (ORDER BY len(bodies) DESC, count(*) DESC, bodies) AS place, bodies,
       list_sort(list(person_id)) AS people
FROM (SELECT person_id, list_sort(list(body)) AS bodies FROM memberships GROUP BY 1) GROUP BY bodies;

CREATE TEMP VIEW holdings AS SELECT place, unnest(bodies) AS body, len(bodies) AS size FROM places;

CREATE TEMP VIEW points AS
WITH named_people AS (
    SELECT place, in_one_cell(list_sort(list(label))) AS people
    FROM (SELECT place, unnest(people) AS entity_id FROM places) JOIN entities USING (entity_id) GROUP BY 1
), named_bodies AS (
    SELECT place, listed(list(label)) AS organizations FROM holdings JOIN entities ON entity_id = body GROUP BY 1
)
SELECT 'P' || place AS id, organizations AS label, 'group' AS kind, len(places.people) AS members,
       len(bodies) AS institutions, named_people.people, organizations,
       array_to_string(places.people, ' ') AS person_ids, array_to_string(bodies, ' ') AS organization_ids
FROM places JOIN named_people USING (place) JOIN named_bodies USING (place) ORDER BY place;

CREATE TEMP VIEW ties AS
SELECT 'P' || a.place AS source, 'P' || b.place AS target, count(*) AS weight, listed(list(label)) AS organizations
FROM holdings a JOIN holdings b USING (body) JOIN entities ON entity_id = body
WHERE a.place < b.place GROUP BY a.place, b.place ORDER BY a.place, b.place;
