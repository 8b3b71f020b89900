-- What the other steps share.
CREATE TEMP MACRO since() AS getvariable('first');
CREATE TEMP MACRO till() AS getvariable('last');
CREATE TEMP MACRO wanted(variable, value) AS getvariable(variable) ISNULL OR coalesce(value IN getvariable(variable), false);
CREATE TEMP MACRO in_order(items, separator) AS nullif(array_to_string(list_sort(list_distinct(items)), separator), '');
CREATE TEMP MACRO listed(items) AS nullif(in_one_cell(list_sort(list_distinct(items))), '');
CREATE TEMP MACRO each_once(words) AS in_order(string_split(words, ' '), ' ');
CREATE TEMP MACRO grade_reason(grade) AS
if(grade > getvariable('weakest'), shortfall(grade), NULL);
CREATE TEMP MACRO span(first, last) AS nullif(concat(first, '/', last), '/');

CREATE TEMP VIEW chosen_documents AS
SELECT document FROM documents WHERE wanted('sources', source) OR wanted('sources', document);

CREATE TEMP VIEW described AS
SELECT entity_id AS id, label, kind, concept, wikidata, mcbd, birth_year, death_year, mentioned_only FROM entities;
