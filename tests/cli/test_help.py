"""The help spells its lists out, so that it need import nothing. They must be those of the code."""

import re

import pytest
import typer

from kg.cli.commands import app
from kg.export.formats import FORMATS
from kg.export.profiles import PROFILES
from kg.networks.kinds import KINDS
from kg.questions import filters, lookup, maps
from kg.scoring import scores


@pytest.mark.parametrize(
    ("command", "parameter", "choices"),
    [
        ("export", "format", [one.names[0] for one in FORMATS]),
        ("export", "profile", PROFILES),
        ("network", "kind", KINDS),
        ("network", "claims", filters.CLAIMS),
        ("network", "grade", filters.GRADES),
        ("network", "of", lookup.KINDS),
        ("map", "what", maps.SUBJECTS),
        ("map", "by", maps.LEVELS),
        ("score", "level", scores.LEVELS),
    ],
)
def test_the_help_lists_every_choice(command, parameter, choices):
    [text] = [one.help for one in typer.main.get_command(app).commands[command].params if one.name == parameter]
    assert set(re.findall(r"[\w-]+", text.rpartition(":")[2])) - {"or"} == set(choices)
