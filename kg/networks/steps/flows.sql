-- A person who goes from one body to another more than once counts as one move.
CREATE TEMP VIEW points AS
WITH movers AS (SELECT DISTINCT person_id, source, target FROM moves)
SELECT described.*, coalesce(moves_out, 0) AS moves_out, coalesce(people_out, 0) AS people_out,
       coalesce(moves_in, 0) AS moves_in, coalesce(people_in, 0) AS people_in
FROM described
LEFT JOIN (SELECT source AS id, count(*) AS moves_out, count(DISTINCT person_id) AS people_out FROM movers GROUP BY 1) USING (id)
LEFT JOIN (SELECT target AS id, count(*) AS moves_in, count(DISTINCT person_id) AS people_in FROM movers GROUP BY 1) USING (id)
WHERE moves_out NOTNULL OR moves_in NOTNULL ORDER BY id;

CREATE TEMP VIEW ties AS
SELECT source, target, count(DISTINCT person_id) AS weight, listed(list(label)) AS people,
       min(year) AS first_year, max(year) AS last_year, in_order(list(span(year, year)), ' ') AS years,
       in_order(list(if(one_type IN {types}, one, NULL)) || list(if(other_type IN {types}, other, NULL)), ' ') AS {view},
FROM moves JOIN entities ON entity_id = person_id GROUP BY 1, 2 ORDER BY 1, 2;
