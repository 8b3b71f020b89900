-- What tells namesakes apart: an id, a heading and a value.
SELECT * FROM (
    SELECT entity_id, 'also' AS heading, name AS value FROM names WHERE is_byname(type)
    UNION ALL SELECT entity_id, 'born', birth_year::VARCHAR FROM entities
    UNION ALL SELECT entity_id, 'died', death_year::VARCHAR FROM entities
    UNION ALL SELECT subject_id, replace(property, '_', ' '), value FROM facts
              WHERE property IN ('part_of', 'within', 'native_place')
    UNION ALL SELECT organization_id, 'posts at', place FROM affiliations
    UNION ALL SELECT subject_id, 'biography', document FROM documents
    UNION ALL SELECT entity_id, 'named in', document FROM records
) WHERE entity_id IN $ids AND value NOTNULL;
