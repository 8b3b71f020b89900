CREATE TEMP VIEW states AS
SELECT person_id, year, value::VARCHAR AS state,
       bool_or(claim_grade(first_year, certain_until, possible_from, possible_until, year, year) = 0) AS certain
FROM (SELECT *, unnest(generate_series(greatest(possible_from, since()), least(possible_until, till()))) AS year FROM kept)
JOIN claim_states USING (id)
GROUP BY ALL HAVING certain OR getvariable('weakest') > 0;
