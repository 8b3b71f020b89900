CREATE TEMP TABLE chosen AS
SELECT document, year(first_day) AS first_year, year(last_day) AS last_year,
       CASE WHEN document NOT IN (FROM chosen_documents) THEN 'from other sources'
            WHEN genre = 'table' THEN 'that are tables'
            WHEN first_day ISNULL AND getvariable('weakest') < 2 THEN 'with no date'
            WHEN first_year > till() OR last_year < since() THEN 'outside the period' END AS reason
FROM documents;

CREATE TEMP VIEW appearances AS
SELECT DISTINCT document, entity_id, first_year, last_year FROM records JOIN chosen USING (document)
WHERE reason ISNULL AND kind IN getvariable('of') AND entity_id IN (FROM wanted_entities);

CREATE TEMP VIEW points AS
SELECT described.*, documents FROM described
JOIN (SELECT entity_id AS id, count(*) AS documents FROM appearances GROUP BY 1) USING (id) ORDER BY id;

CREATE TEMP VIEW ties AS
SELECT a.entity_id AS source, b.entity_id AS target, 'co-occurrence' AS type, count(*) AS weight,
       listed(list(document)) AS documents, in_order(list(span(a.first_year, a.last_year)), ' ') AS years
FROM appearances a JOIN appearances b USING (document) WHERE a.entity_id < b.entity_id GROUP BY 1, 2 ORDER BY 1, 2;
