-- The further columns of the user's tables, each given to the person, body, place or claim that it describes.

CREATE TEMP TABLE cells AS
SELECT document, kind, claim_id, subject_id, place_id,
       if(kind IN getvariable('affiliations') OR body NOTNULL, object_id, NULL) AS body_id,
       unnest(map_entries(attributes::JSON::MAP(VARCHAR, VARCHAR)), recursive := true)
FROM claims LEFT JOIN (SELECT entity_id AS body FROM entities WHERE kind = 'organization') ON body = object_id
WHERE attributes NOTNULL;

CREATE TEMP TABLE described AS
SELECT DISTINCT key AS name, kind AS owner, subject_id AS owner_id, value, document
FROM (SELECT document, subject_id, unnest(map_entries(value::JSON::MAP(VARCHAR, VARCHAR)), recursive := true)
      FROM facts WHERE property = 'attributes')
JOIN entities ON entity_id = subject_id WHERE value NOTNULL;

-- How each column behaves across the rows of one person, or of one body. `repeats` counts the rows that bear out
-- another row. Blanks beside a value are forgiven if they are the minority and enough others repeat their value,
-- but never in a column of ticks.
CREATE TEMP TABLE constant AS
WITH spread AS (
    SELECT document, key, count(*) > 1 AS varies, sum(n * n) / sum(n) ** 2 AS chance
    FROM (SELECT document, key, count(*) AS n FROM cells GROUP BY document, key, hash(value)) GROUP BY ALL
), sizes AS (
    SELECT document, unnest([subject_id, object_id]) AS id FROM claims WHERE row NOTNULL
), filled AS (
    SELECT document, key, 'person' AS owner, subject_id AS id, count(*) AS n, min(hash(value)) = max(hash(value)) AS same
    FROM cells GROUP BY ALL
    UNION ALL
    SELECT document, key, 'organization', body_id, count(*), min(hash(value)) = max(hash(value)) FROM cells GROUP BY ALL
)
SELECT document, key, owner, varies, sum(n - 1) AS repeats, chance ** sum(n - 1) AS by_chance
FROM filled JOIN spread USING (document, key)
LEFT JOIN (SELECT document, id, count(*) AS size FROM sizes GROUP BY ALL) USING (document, id)
GROUP BY document, key, owner, varies, chance
HAVING bool_and(same AND size NOTNULL)
   AND (count_if(n < size) = 0 OR varies AND 2 * sum(n) > sum(size) AND count_if(n > 1) >= least(count_if(n < size), 5));

CREATE TABLE variable_owners AS
WITH title_columns AS (
    SELECT document, key, true AS has_titles
    FROM (SELECT document, unnest(map_entries(value::JSON::MAP(VARCHAR, VARCHAR)), recursive := true)
          FROM facts WHERE property = 'columns')
    WHERE value = 'title'
),
-- The columns whose headers speak of a post or a study, though other sources give the same people more of those.
outnumbered AS (
    SELECT DISTINCT document, key, true AS is_outnumbered
    FROM (SELECT DISTINCT document, key, kind FROM cells) AS own JOIN claim_headers USING (kind)
    WHERE regexp_matches(lower(key), pattern) AND (document, kind) IN (
        SELECT unnest(list(DISTINCT document)), kind FROM claims SEMI JOIN cells USING (subject_id, kind)
        GROUP BY subject_id, kind HAVING min(document) <> max(document))
),
evidence AS (
    SELECT document, key, of_ties, person.repeats AS of_person, body.repeats AS of_body, body.varies, body.by_chance,
           people >= 10 AND is_uniform AS marks_the_table
    FROM (SELECT document, key, bool_and(kind NOT IN getvariable('affiliations')) AS of_ties,
                 count(DISTINCT subject_id) AS people, min(hash(value)) = max(hash(value)) AS is_uniform
          FROM cells GROUP BY ALL)
    LEFT JOIN (FROM constant WHERE owner = 'person') AS person USING (document, key)
    LEFT JOIN (FROM constant WHERE owner = 'organization') AS body USING (document, key)
), judged AS (
    SELECT document, key AS name, unnest(CASE
        WHEN chosen NOTNULL THEN {owner: chosen, basis: 'set in kg.toml'}
        WHEN has_titles THEN {owner: 'claim', basis: 'read for its title'}
        WHEN of_body NOTNULL AND lower(key) IN getvariable('sector_headers')
          OR of_body > coalesce(of_person, 0) AND varies AND (of_person ISNULL OR by_chance < 0.3)
            THEN {owner: 'organization', basis: 'constant for each body'}
        -- "US" in every row of a table of studies is not true of the same people's other studies and posts.
        WHEN marks_the_table THEN {owner: 'claim', basis: 'the same wherever it is filled'}
        WHEN of_person > 0 THEN {owner: 'person', basis: 'constant for each person'}
        WHEN of_person = 0 AND is_outnumbered THEN {owner: 'claim', basis: 'by its header'}
        -- With one row each, any column is constant. Another table may show that it is not.
        WHEN of_person = 0 AND NOT of_ties AND bool_and(of_person NOTNULL) OVER (PARTITION BY lower(key))
            THEN {owner: 'person', basis: 'one row for each person'}
        ELSE {owner: 'claim', basis: 'not constant'} END)
    FROM evidence LEFT JOIN title_columns USING (document, key) LEFT JOIN outnumbered USING (document, key)
    LEFT JOIN chosen_owners ON header = lower(key)
)
FROM judged
UNION ALL
SELECT DISTINCT document, name, owner, 'its rows describe them' FROM described ANTI JOIN judged USING (document, name, owner)
ORDER BY ALL;

-- A value stays with its claim if the row lacks the body or place to which kg.toml gives it.
CREATE TEMP VIEW owned AS
SELECT key AS name, owner, CASE owner WHEN 'person' THEN subject_id WHEN 'organization' THEN body_id WHEN 'place' THEN place_id END
       AS owner_id, claim_id, value, document
FROM cells JOIN (SELECT document, name AS key, owner FROM variable_owners WHERE basis <> 'its rows describe them') USING (document, key)
WHERE value NOTNULL;

CREATE TABLE variables AS
SELECT name, owner, owner_id, value, document FROM owned WHERE owner_id NOTNULL UNION FROM described ORDER BY ALL;

INSERT INTO variables SELECT name, 'claim', claim_id, value, document FROM owned WHERE owner_id ISNULL ORDER BY name, claim_id;

INSERT INTO variable_owners
SELECT DISTINCT document, name, 'claim', 'in rows with no ' || owner FROM owned WHERE owner_id ISNULL AND owner <> 'claim' ORDER BY ALL;

DROP VIEW owned; DROP TABLE cells; DROP TABLE described; DROP TABLE constant; DROP TABLE chosen_owners;
DROP TABLE claim_headers;
