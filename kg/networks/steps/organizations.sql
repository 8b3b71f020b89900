CREATE TEMP VIEW points AS
SELECT described.*, members FROM described
JOIN (SELECT body AS id, count(DISTINCT person_id) AS members FROM kept GROUP BY 1) USING (id) ORDER BY id;

CREATE TEMP VIEW ties AS
SELECT a.body AS source, b.body AS target, count(*) AS weight, in_one_cell(list_sort(list(label))) AS people,
       each_once(string_agg(nullif(concat_ws(' ', a.{view}, b.{view}), ''), ' ')) AS {view},
FROM memberships a JOIN memberships b USING (person_id) JOIN entities ON entity_id = person_id
WHERE a.body < b.body GROUP BY 1, 2 ORDER BY 1, 2;
