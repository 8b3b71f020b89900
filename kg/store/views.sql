-- Posts as held. They rest on the views of the kinds of claim, and on the table `folds`.

-- Every tenure and study, with the title, place and years of its post in place of its own. It keeps its own body,
-- so that nobody is missing from the staff of a body that a source puts him in.
CREATE OR REPLACE MACRO as_held() AS TABLE
SELECT own.* REPLACE (
           coalesce(post.role_id, own.role_id) AS role_id,
           coalesce(post.place_id, own.place_id) AS place_id,
           if(claim_id ISNULL, own.first_year, post.first_year) AS first_year,
           if(claim_id ISNULL, own.last_year, post.last_year) AS last_year,
           if(claim_id ISNULL, own.certain_until, post.certain_until) AS certain_until,
           if(claim_id ISNULL, own.possible_from, post.possible_from) AS possible_from,
           if(claim_id ISNULL, own.possible_until, post.possible_until) AS possible_until),
       coalesce(post.body_id, own.organization_id) AS post_body,
       coalesce(post.post_id, id) AS post_id, coalesce(disputed, false) AS disputed
FROM affiliations AS own LEFT JOIN folds AS post ON claim_id = id;

-- A post or a study, once for all the sources that claim it.
CREATE OR REPLACE MACRO career_entries() AS TABLE
SELECT min(type) AS type, person_id, any_value(role.label) AS title, post_body AS organization_id,
       any_value(body.label) AS organization, any_value(location.label) AS place,
       first_year, last_year, certain_until, possible_from, possible_until,
       list_sort(list(DISTINCT document)) AS documents, list_sort(list(id)) AS ids, min(start_char) AS start_char,
       post_id, disputed
FROM as_held()
LEFT JOIN roles AS role USING (role_id)
LEFT JOIN entities AS body ON body.entity_id = post_body
LEFT JOIN entities AS location ON location.entity_id = place_id
GROUP BY ALL;

CREATE OR REPLACE VIEW careers AS
SELECT person_id, label AS person, title, organization_id, organization, place, first_year, last_year, documents,
       ids AS tenure_ids, disputed, post_id
FROM career_entries() JOIN entities ON entity_id = person_id WHERE type = 'tenure'
ORDER BY person, person_id, first_year, last_year, ids;

-- Each unit with its topmost body. A unit rolls up for as long as it has just one parent.
CREATE OR REPLACE MACRO top_bodies() AS TABLE
WITH RECURSIVE parents AS (
    SELECT subject_id AS unit, min(object_id) AS parent FROM facts
    WHERE property = 'part_of' AND object_id <> subject_id GROUP BY 1 HAVING count(DISTINCT object_id) = 1
), paths AS (
    SELECT unit, parent, [unit, parent] AS path FROM parents
    UNION ALL
    SELECT paths.unit, parents.parent, list_append(path, parents.parent)
    FROM paths JOIN parents ON parents.unit = paths.parent WHERE parents.parent NOT IN path
)
SELECT unit, arg_max(parent, len(path)) AS top FROM paths GROUP BY unit;
