CREATE TEMP VIEW states AS
SELECT person_id, year,
       CASE getvariable('state') WHEN 'organization' THEN label WHEN 'type' THEN concept WHEN 'title' THEN title ELSE place END
       AS state,
       bool_or(claim_grade(first_year, certain_until, possible_from, possible_until, year, year) = 0) AS certain
FROM (SELECT *, unnest(generate_series(greatest(possible_from, since()), least(possible_until, till()))) AS year FROM kept)
LEFT JOIN entities ON entity_id = body
GROUP BY ALL HAVING certain OR getvariable('weakest') > 0;
