-- Claims that say the same of one person are one spell. People and bodies are numbered, since pairs of them abound.
CREATE TEMP TABLE spells AS
SELECT (dense_rank() OVER (ORDER BY person_id))::INTEGER AS person,
       (dense_rank() OVER (ORDER BY body))::INTEGER AS body_number, *
FROM (SELECT person_id, body, label, first_year, certain_until, possible_from, possible_until, start_earliest, end_latest,
             in_order(list(id), ' ') AS ids
      FROM kept JOIN entities ON entity_id = body GROUP BY ALL);
