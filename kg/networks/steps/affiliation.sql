CREATE TEMP VIEW points AS
SELECT *, 0 AS bipartite FROM described WHERE id IN (SELECT person_id FROM kept)
UNION ALL SELECT *, 1 FROM described WHERE id IN (SELECT body FROM kept EXCEPT SELECT person_id FROM kept)
ORDER BY bipartite, id;

CREATE TEMP VIEW ties AS
SELECT person_id AS source, body AS target, grade_name(min(grade)) AS grade, listed(list(title)) AS titles,
       min(first_year) AS first_year, max(certain_until) FILTER (first_year NOTNULL) AS last_year,
       in_order(list(span(first_year, certain_until)) FILTER (first_year NOTNULL), ' ') AS years,
       in_order(list(id) FILTER (type IN {types}), ' ') AS {view},
FROM kept GROUP BY 1, 2 ORDER BY 1, 2;
