-- The years of a claim in words. A claim that has a last year has a first one too.
CREATE OR REPLACE TEMP MACRO years(first, last) AS coalesce(first || if(last > first, '–' || last, ''), 'undated');
