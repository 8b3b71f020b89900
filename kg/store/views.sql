-- The views that rest on those of the kinds of claim.

-- A post or a degree, once for all the sources that agree on it. Spellings of one title share a role.
CREATE OR REPLACE MACRO career_entries() AS TABLE
SELECT type, person_id, any_value(role.label) AS title, organization_id, any_value(body.label) AS organization,
       any_value(location.label) AS place, first_year, last_year, max(certain_until) AS certain_until,
       max(possible_from) AS possible_from, min(possible_until) AS possible_until,
       list_sort(list(DISTINCT document)) AS documents, list_sort(list(id)) AS ids, min(start_char) AS start_char
FROM affiliations
LEFT JOIN roles AS role USING (role_id)
LEFT JOIN entities AS body ON body.entity_id = organization_id
LEFT JOIN entities AS location ON location.entity_id = place_id
GROUP BY type, person_id, role_id, organization_id, place_id, first_year, last_year;

CREATE OR REPLACE VIEW careers AS
SELECT person_id, label AS person, title, organization_id, organization, place, first_year, last_year, documents,
       ids AS tenure_ids
FROM career_entries() JOIN entities ON entity_id = person_id WHERE type = 'tenure'
ORDER BY person, person_id, first_year, last_year, ids;
