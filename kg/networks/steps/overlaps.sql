CREATE TEMP VIEW points AS FROM described WHERE id IN (SELECT person_id FROM spells) ORDER BY id;

-- Two spells in one body.
CREATE TEMP VIEW meetings AS
SELECT a.person AS one, b.person AS other, a.person_id AS source, b.person_id AS target, body_number, a.label,
       a.ids || ' ' || b.ids AS ids,
       greatest(a.first_year, b.first_year, since()) AS sure_from, least(a.certain_until, b.certain_until, till()) AS sure_until,
       greatest(a.possible_from, b.possible_from, since()) AS open_from,
       least(a.possible_until, b.possible_until, till()) AS open_until,
       overlap_grade(a, b, since(), till()) AS grade
FROM spells a JOIN spells b USING (body_number) WHERE a.person < b.person;

CREATE TEMP TABLE pairs AS SELECT one, other, min(grade) AS best, count(*) AS meetings FROM meetings GROUP BY ALL;

-- The best grade in each body, in the order of `organizations`.
CREATE TEMP MACRO best_of_each(sorted) AS [grade_name(one.grade) FOR one, n IN sorted IF n = 1 OR one.label <> sorted[n - 1].label];
CREATE TEMP MACRO grades_of(meetings) AS in_one_cell(best_of_each(list_sort(meetings)));

-- Most pairs meet once, and need none of the costly gathering.
CREATE TEMP VIEW ties AS
WITH held AS (
    SELECT *, if(grade = 0, span(sure_from, sure_until), span(open_from, open_until)) AS years
    FROM meetings LEFT JOIN (FROM pairs WHERE meetings > 1) USING (one, other) WHERE grade <= getvariable('weakest')
)
SELECT source, target, weight, grade_name(grade) AS grade, organizations, grades, years, ids FROM (
    SELECT one, other, source, target, 1 AS weight, grade, label AS organizations, grade_name(grade) AS grades, years, ids
    FROM held WHERE best ISNULL
    UNION ALL
    SELECT one, other, any_value(source), any_value(target), count(DISTINCT body_number), min(grade),
           listed(list(label)), grades_of(list({'label': label, 'grade': grade})),
           in_order(list(years) FILTER (grade = best), ' '), each_once(string_agg(ids, ' '))
    FROM held WHERE best NOTNULL GROUP BY one, other
) ORDER BY one, other;
