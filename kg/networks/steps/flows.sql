CREATE TEMP VIEW points AS
FROM described WHERE id IN (SELECT unnest([source, target]) FROM moves) ORDER BY id;

CREATE TEMP VIEW ties AS
SELECT source, target, count(DISTINCT person_id) AS weight, in_order(list(label), ' | ') AS people,
       min(year) AS first_year, max(year) AS last_year, in_order(list(span(year, year)), ' ') AS years,
       in_order(list(if(one_type IN {types}, one, NULL)) || list(if(other_type IN {types}, other, NULL)), ' ') AS {view},
FROM moves JOIN entities ON entity_id = person_id GROUP BY 1, 2 ORDER BY 1, 2;
