-- A move from each school of a person to the first post that began no earlier than the last year known of that study.
-- Where the order is not known, because the study or all the posts have no year, the move has the grade 'undated'.
CREATE TEMP TABLE moves AS
WITH schooling AS (
    SELECT kept.person_id, kept.body, kept.id, kept.type,
           max(coalesce(claims.last_year, kept.first_year)) OVER (PARTITION BY kept.person_id, kept.body) AS finished
    FROM kept JOIN claims ON claim_id = kept.id WHERE kept.type <> 'tenure'
), posts AS (
    SELECT *, min(first_year) OVER (PARTITION BY person_id) ISNULL AS all_undated
    FROM stations WHERE type = 'tenure' AND reason ISNULL
)
SELECT person_id, study.body AS source, post.body AS target, post.first_year AS year, study.id AS one,
       study.type AS one_type, post.id AS other, post.type AS other_type, finished ISNULL OR all_undated AS undated
FROM schooling AS study JOIN posts AS post USING (person_id)
WHERE all_undated OR post.first_year >= coalesce(finished, post.first_year)
QUALIFY rank() OVER (PARTITION BY person_id, study.body ORDER BY post.first_year) = 1;
