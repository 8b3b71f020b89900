-- Mentions lie in the order of their documents. This says where each entity's are, so that no page reads them all.
CREATE TEMP TABLE mention_rows AS SELECT entity_id, list_sort(list(rowid)) AS rowids FROM mentions WHERE entity_id NOTNULL GROUP BY 1;
CREATE INDEX mentions_of ON mention_rows (entity_id);
