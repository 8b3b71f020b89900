CREATE TEMP MACRO entity(id) AS '/entity/' || id;
CREATE TEMP MACRO passage(id) AS '/passage/' || id;
CREATE TEMP MACRO spelt(word) AS replace(replace(word, '_', ' '), 'organization', 'organisation');
CREATE TEMP MACRO made_by(machine) AS if(machine, 'machine', NULL);
