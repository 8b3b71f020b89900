-- The rule of queries/moves.rq. Posts that a filter leaves out still stand between the others, so that no move is made up.
CREATE TEMP TABLE moves AS
WITH steps AS (
    SELECT *, dense_rank() OVER (PARTITION BY person_id ORDER BY first_year) AS step FROM stations
    WHERE first_year NOTNULL AND document IN (FROM chosen_documents)
)
SELECT person_id, a.body AS source, b.body AS target, b.first_year AS year, a.id AS one, a.type AS one_type,
       b.id AS other, b.type AS other_type
FROM steps a JOIN steps b USING (person_id)
WHERE b.step = a.step + 1 AND a.body <> b.body AND a.reason ISNULL AND b.reason ISNULL;
