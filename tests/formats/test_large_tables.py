"""A table that is stored in parts gives the same graph as one that is stored in one piece."""

import random

import pytest

import kg
from kg.facts import traits
from kg.store import packing
from tests.making import rows


@pytest.mark.parametrize("part", [1, 7])
def test_the_size_of_a_part_changes_nothing(tmp_path, monkeypatch, part):
    chance = random.Random(part)
    columns = {
        "Name": ["王甲", "李乙", "張丙", "Ida Berg"],
        "Zi": ["", "子和", "文淵"],
        "Position": ["", "經理", "student"],
        "Institution": ["華源銀行", "秘書處", "明遠大學"],
        "Department": ["", "總務處"],
        "Start": ["", "1921", "約1925", "soon"],
        "Rank": ["", "1", "2"],
    }
    lines = [columns, *(map(chance.choice, columns.values()) for _ in range(35))]
    (table := tmp_path / "posts.csv").write_text("\n".join(map(",".join, lines)), encoding="utf-8")
    whole = kg.build(table, tmp_path / "whole.duckdb")
    monkeypatch.setattr(packing, "CHUNK", part)
    monkeypatch.setattr(traits, "_PIECE", part)
    parted = kg.build(table, tmp_path / "parted.duckdb")
    assert rows(parted, "SELECT count(*) FROM claims") == [(35,)]
    for name in ("mentions", "claims", "records", "facts", "variables"):
        assert rows(parted, f"FROM {name} ORDER BY ALL") == rows(whole, f"FROM {name} ORDER BY ALL")
