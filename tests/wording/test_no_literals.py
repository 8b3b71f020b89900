"""Cue words belong in the language files, and every list that the code names is there."""

import ast
import re

import pytest

from kg.wording import BUILT_IN
from kg.wording.lexicon import shipped_lists
from tests.making import ROOT

# The grammar of Chinese numerals and dates, which is not a matter of lists.
GRAMMAR = {f"dates/{name}.py" for name in ("chinese", "eras", "numerals", "reader", "spotting")}
FILES = [
    name
    for package in ("facts", "tagging", "names", "dates", "wording")
    for path in sorted((ROOT / "kg" / package).rglob("*.py"))
    if (name := path.relative_to(ROOT / "kg").as_posix()) not in GRAMMAR
]
CHINESE = re.compile("[\u3400-\u9fff]")


def literals(source):
    """Each string with its lines of source, but for docstrings and what is assigned to `message`."""
    nodes, lines = list(ast.walk(ast.parse(source))), source.split("\n")
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    messages = [node for node in nodes if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "message"]
    aside = docstrings | {part for message in messages for part in ast.walk(message)}
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in aside:
            yield node.value, "".join(lines[node.lineno - 1 : node.end_lineno])


def chinese_in(source):
    return [value for value, written in literals(source) if any(one in written for one in CHINESE.findall(value))]


def test_a_cue_is_told_from_a_docstring_a_comment_and_a_range():
    assert chinese_in('"""辭"""\nx = f"{y}任"  # 署\nmessage = "字"\nz = "[\\u3400-\\u9fff]"') == ["任"]


@pytest.mark.parametrize("name", FILES)
def test_the_code_holds_no_chinese_cue(name):
    assert chinese_in((ROOT / "kg" / name).read_text(encoding="utf-8")) == []


def test_every_list_that_is_named_exists():
    named = {word[1:] for words in shipped_lists().values() for word in words if word.startswith("@")}
    for name in FILES:
        for value, _ in literals((ROOT / "kg" / name).read_text(encoding="utf-8")):
            named.update(re.findall(r"\{([a-z_]+)\}", value))
    assert len(named) > 100
    assert [name for name in sorted(named) if not list(BUILT_IN.written(name))] == []
