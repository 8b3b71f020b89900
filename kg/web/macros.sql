CREATE TEMP MACRO entity(id) AS '/entity/' || id;
CREATE TEMP MACRO passage(id) AS '/passage/' || id;
CREATE TEMP MACRO years(first, last) AS
CASE WHEN first ISNULL THEN coalesce('until ' || last, 'undated') WHEN last > first THEN first || '–' || last ELSE first::VARCHAR END;
CREATE TEMP MACRO spelt(word) AS replace(replace(word, '_', ' '), 'organization', 'organisation');
CREATE TEMP MACRO made_by(machine) AS if(machine, 'machine', NULL);
