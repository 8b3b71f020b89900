-- What a count needs to know beforehand.

-- A table's people are its subjects, except those whom it names only at the far end of a relation.
CREATE OR REPLACE TABLE entities AS
WITH subjects AS (
    SELECT subject_id FROM documents WHERE subject_id NOTNULL
    UNION SELECT subject_id FROM claims WHERE row NOTNULL
    UNION SELECT entity_id FROM records SEMI JOIN (FROM documents WHERE genre = 'table') USING (document)
          ANTI JOIN (SELECT document, object_id AS entity_id FROM relations) USING (document, entity_id)
)
SELECT entities.*, if(kind = 'person', subject_id ISNULL, NULL) AS mentioned_only
FROM entities LEFT JOIN subjects ON subject_id = entity_id ORDER BY entity_id;
