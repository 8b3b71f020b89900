"""The macros that word grades and years."""

import duckdb
import pytest

from kg import resources
from kg.questions.filters import GRADES


def evaluated(script, expression, *values):
    with duckdb.connect() as connection:
        connection.execute(resources.text(script))
        return connection.execute(f"SELECT {expression}", values).fetchone()[0]


def test_grades_have_the_same_numbers():
    assert evaluated("questions/grades.sql", "[grade_name(n) FOR n IN range(4)]") == [*GRADES, None]


@pytest.mark.parametrize(
    ("first", "last", "text"),
    [(1920, 1925, "1920–1925"), (1920, 1920, "1920"), (1920, None, "1920"), (None, None, "undated")],
)
def test_years_in_words(first, last, text):
    assert text == evaluated("questions/years.sql", "years(?::INT, ?::INT)", first, last)
