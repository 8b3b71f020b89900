UPDATE chosen SET reason = NULL WHERE reason = 'with no organisation';
INSERT INTO chosen BY NAME SELECT id, reason FROM graded_relations;

-- What the gazetteer adds has no document, and is kept unless sources are chosen.
CREATE TEMP MACRO from_chosen_source(name) AS
coalesce(name IN (FROM chosen_documents), getvariable('sources') ISNULL);

CREATE TEMP VIEW ties AS
FROM edges WHERE id NOT IN (SELECT id FROM chosen WHERE reason NOTNULL) AND from_chosen_source(document)
    AND source NOTNULL
ORDER BY source, target, id;

CREATE TEMP VIEW points AS
FROM nodes WHERE getvariable('sources') ISNULL OR id IN (SELECT unnest([source, target]) FROM ties) ORDER BY id;
