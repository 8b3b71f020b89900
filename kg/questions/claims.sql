CREATE TEMP TABLE ancestors AS FROM top_bodies() WHERE getvariable('roll_up');

CREATE TEMP TABLE chosen AS
WITH graded AS (
    SELECT type, id, coalesce(post_id, id) AS post_id, document, person_id, title, place,
           coalesce(top, organization_id) AS body, organization_id,
           first_year, last_year, certain_until, possible_from, possible_until, start_earliest, end_latest,
           claim_grade(first_year, certain_until, possible_from, possible_until, since(), till()) AS grade
    -- Where sources are chosen, the others must not lend their dates.
    FROM (FROM as_held() WHERE getvariable('sources') ISNULL
          UNION ALL BY NAME FROM affiliations WHERE getvariable('sources') NOTNULL)
    LEFT JOIN ancestors ON unit = organization_id WHERE type IN getvariable('claims') AND wanted('among', id)
)
SELECT graded.*,
       CASE WHEN document NOT IN (FROM chosen_documents) THEN 'from other sources'
            WHEN grade > getvariable('weakest') THEN grade_reason(grade)
            WHEN NOT wanted('types', concept) AND body NOTNULL THEN 'in another type of organisation'
            WHEN body ISNULL THEN 'with no organisation'
            WHEN list_has_any([body, organization_id], getvariable('without')) THEN 'in a body left out by name'
            WHEN person_id ISNULL THEN 'with no holder' END AS reason
FROM graded LEFT JOIN entities ON entity_id = body;

CREATE TEMP VIEW kept AS FROM chosen WHERE reason ISNULL;

-- A post that two sources file under two bodies is one step of a career, in its main body unless that is left out.
CREATE TEMP VIEW stations AS
SELECT chosen.* FROM chosen LEFT JOIN folds ON claim_id = id WHERE body NOTNULL
QUALIFY body = first_value(body) OVER (
    PARTITION BY chosen.post_id ORDER BY chosen.reason NOTNULL, organization_id IS DISTINCT FROM main_body_id, body);

CREATE TEMP VIEW memberships AS
SELECT person_id, body,
       string_agg(id, ' ') FILTER (type IN {types}) AS {view},
FROM kept GROUP BY ALL;
