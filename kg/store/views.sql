-- The views that rest on those of the kinds of claim.

CREATE OR REPLACE VIEW careers AS
SELECT person_id, any_value(person.label) AS person, any_value(role.label) AS title,
       organization_id, any_value(body.label) AS organization, any_value(location.label) AS place,
       first_year, last_year,
       list_sort(list(DISTINCT document)) AS documents,
       list_sort(list(tenure_id)) AS tenure_ids
FROM tenures
JOIN entities AS person ON person.entity_id = person_id
LEFT JOIN roles AS role USING (role_id)
LEFT JOIN entities AS body ON body.entity_id = organization_id
LEFT JOIN entities AS location ON location.entity_id = place_id
GROUP BY person_id, role_id, organization_id, place_id, first_year, last_year
ORDER BY person, person_id, first_year, last_year, min(tenure_id);
