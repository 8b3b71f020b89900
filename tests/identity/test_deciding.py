"""Decisions that are made one at a time."""

import pytest

from kg.identity import deciding
from kg.identity.decisions import LINK, Decision, Side, pair_cells
from kg.identity.reviewing import side_of


@pytest.mark.parametrize(("confirmed", "gives_way"), [("Q1", True), ("mcbd:1", False), ("Qing officials:1", False)])
def test_a_new_wikidata_id_replaces_only_a_link_to_wikidata(confirmed, gives_way):
    side = side_of("e1/e1", "沈鶴汀", "d1")
    person = deciding.Subject("e1", "person", "沈鶴汀", None, None, [deciding.Appearance(side, False, False)])
    stored = Decision(pair_cells(side, Side(LINK + confirmed, "沈鶴汀", "list")) | {"decision": "same"}, 2)
    assert deciding.link(person, "Q2", "", [stored]).withdrawn == [stored] * gives_way
