-- Every relation, with the reason to leave it out if there is one.
CREATE TEMP VIEW graded_relations AS
SELECT *, relation_id AS id,
       CASE WHEN document NOT IN (FROM chosen_documents) THEN 'from other sources'
            ELSE grade_reason(claim_grade(first_year, certain_until, possible_from, possible_until, since(), till()))
       END AS reason
FROM relations;
