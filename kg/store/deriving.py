"""The tables and columns that follow from a merged graph. A build and a migration run the same steps."""

from typing import TYPE_CHECKING

from kg import resources
from kg.gazetteer import Gazetteer
from kg.problems import Problem
from kg.settings import Settings
from kg.store import folding, places, sectors, variables

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def derive(connection: DuckDBPyConnection, settings: Settings, *, nest: bool = True) -> list[Problem]:
    """A migration does not `nest` places, so that the entities and facts of a stored graph stay as they were."""
    problems = variables.derive(connection, settings.variables, settings.lexicon)
    sectors.derive(connection, settings.lexicon)
    gazetteer = Gazetteer(settings.gazetteer)
    places.derive(connection, gazetteer, nest=nest)
    connection.execute(resources.text("store/counting.sql"))
    folding.derive(connection, gazetteer, settings.lexicon)
    connection.execute(resources.text("store/views.sql"))
    connection.execute(resources.text("store/disputes.sql"))
    return problems
