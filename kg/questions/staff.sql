-- Who served where, and with whom: table macros over an index of the posts as held. It needs grades.sql.
-- The answers are those of queries/colleagues.rq and queries/staff-in-period.rq.
CREATE TEMP TABLE held_claims AS
SELECT id, post_id, type, person_id, holder.label AS person, role_id, roles.label AS title, field, organization_id,
       body.label AS organization, place_id, first_year, last_year, certain_until, possible_from, possible_until,
       start_earliest, end_latest, document, machine
FROM as_held() JOIN entities AS holder ON holder.entity_id = person_id
LEFT JOIN entities AS body ON body.entity_id = organization_id LEFT JOIN roles USING (role_id)
ORDER BY organization_id;
CREATE INDEX held_by ON held_claims (person_id);
CREATE INDEX held_in ON held_claims (organization_id);

-- Each post or study in these bodies or places once, with one of its claims as `id` and the documents that claim it there.
-- Where those name both a body and its unit, it has the longer name.
CREATE TEMP MACRO held_posts(bodies := [], places := []) AS TABLE
SELECT post_id, min(type) AS type, min(id) AS id, person_id, person, role_id, title, min(field) AS field,
       arg_max(organization_id, (length(organization), id)) FILTER (organization NOTNULL) AS organization_id,
       arg_max(organization, (length(organization), id)) FILTER (organization NOTNULL) AS organization,
       first_year, last_year, certain_until, possible_from, possible_until,
       list(document) AS documents, bool_and(machine) AS machine
FROM (FROM held_claims WHERE organization_id IN bodies UNION ALL FROM held_claims WHERE place_id IN places) GROUP BY ALL;

-- For each other person and body, the surest overlap with this person, and the claim that gives it.
CREATE TEMP MACRO colleagues_of(someone, bodies) AS TABLE
SELECT person_id, person, organization_id, organization, best.* FROM (
    SELECT b.person_id, b.person, organization_id, b.organization,
           min({'grade': overlap_grade(a, b, NULL, NULL), 'id': b.id, 'first_year': b.first_year, 'last_year': b.last_year}) AS best
    FROM (FROM held_claims WHERE person_id = someone) AS a
    JOIN (FROM held_claims WHERE organization_id IN bodies) AS b USING (organization_id, type)
    WHERE type = 'tenure' AND b.person_id <> someone GROUP BY ALL)
WHERE best.grade < 3;

-- With no year, everyone who ever served.
CREATE TEMP MACRO staff_of(bodies, year) AS TABLE
SELECT *, claim_grade(first_year, certain_until, possible_from, possible_until, year::INTEGER, year::INTEGER) AS grade
FROM held_posts(bodies := bodies) WHERE type = 'tenure' AND grade < 3;

CREATE TEMP MACRO staff_by_year(bodies) AS TABLE
SELECT year, count(DISTINCT person_id) AS number
FROM (SELECT person_id, unnest(generate_series(first_year, certain_until)) AS year
      FROM held_claims WHERE organization_id IN bodies AND type = 'tenure')
GROUP BY year;

-- Each holder of a title, as `one`, with the next whose first year is known, as `other`.
CREATE TEMP MACRO successions_in(body) AS TABLE
WITH spells AS (
    SELECT role_id, title, person_id, person, first_year, max(last_year) AS last_year, min(id) AS id
    FROM held_claims WHERE organization_id = body AND type = 'tenure' AND first_year NOTNULL AND role_id NOTNULL GROUP BY ALL
), holders AS (
    -- A newspaper may name a holder within the years that a book gives for that name. Merged or not, that is no successor.
    FROM spells QUALIFY NOT coalesce(max(last_year) OVER (
        PARTITION BY role_id, person ORDER BY first_year, last_year DESC, id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) >= coalesce(last_year, first_year), false)
)
FROM (SELECT holders AS one, lead(holders) OVER (PARTITION BY role_id ORDER BY first_year, last_year, id) AS other FROM holders)
WHERE one.person_id <> other.person_id AND one.first_year < other.first_year;
