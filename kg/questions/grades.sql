-- How sure a date is: 0 certain, 1 possible, 2 undated, 3 impossible. A period's ends may be NULL.
-- The rules are those of queries/staff-in-period.rq and queries/colleagues.rq.
CREATE OR REPLACE TEMP MACRO grade_name(grade) AS ['certain', 'possible', 'undated'][grade + 1];
CREATE OR REPLACE TEMP MACRO shortfall(grade) AS ['only possibly in the period', 'with no first year', 'outside the period'][grade];

CREATE OR REPLACE TEMP MACRO claim_grade(first_year, certain_until, possible_from, possible_until, since, till) AS
CASE WHEN greatest(possible_from, since) > least(possible_until, till) THEN 3
     WHEN first_year ISNULL THEN 2
     WHEN greatest(first_year, since) <= least(certain_until, till) THEN 0 ELSE 1 END;

CREATE OR REPLACE TEMP MACRO overlap_grade(a, b, since, till) AS
CASE WHEN a.start_earliest > b.end_latest OR b.start_earliest > a.end_latest THEN 3
     ELSE claim_grade(
         if(a.first_year NOTNULL AND b.first_year NOTNULL, greatest(a.first_year, b.first_year), NULL),
         least(a.certain_until, b.certain_until),
         greatest(a.possible_from, b.possible_from), least(a.possible_until, b.possible_until), since, till) END::TINYINT;
