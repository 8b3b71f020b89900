import pytest

from kg import settings
from kg.problems import KgError
from kg.wording import BUILT_IN, fold_text


def lexicon(tmp_path, toml):
    (tmp_path / "kg.toml").write_text(toml, encoding="utf-8")
    return settings.load(tmp_path / "kg.toml").lexicon


def found(words, template, text):
    return [text[one.start() : one.end()] for one in words.pattern(template).finditer(fold_text(text))]


def test_folding_keeps_offsets_and_punctuation():
    assert fold_text("曆任敎員，İ ﬁ㈠ ＡB１。") == "历任教员，İ ﬁ㈠ ab1。"


def test_the_longest_word_wins_in_any_script_or_case():
    assert found(BUILT_IN, "{verbs}", "曆任，辞任，被選爲, Acting") == ["曆任", "辞任", "被選爲", "Acting"]


def test_a_word_does_not_count_inside_an_exception_or_a_longer_latin_word():
    assert found(BUILT_IN, "{verbs}", "主任，总代理，調查, contracting, actings") == []


def test_users_add_words_exceptions_and_meanings(tmp_path):
    words = lexicon(tmp_path, '[words]\nleaving = ["掛冠", "!免票", "a.b", ""]\nbodies.org.busi = "棧"')
    assert found(words, "{verbs}", "挂冠，免票，免, a.b axb") == ["挂冠", "免", "a.b"]
    assert words.meanings("bodies")["栈"] == "org.busi"
    assert not BUILT_IN.has("leaving", "掛冠")


def test_office_words_are_read_from_both_places(tmp_path):
    words = lexicon(tmp_path, 'office_words = ["蠶桑"]\n[words]\noffice_words = ["漁牧"]')
    assert words.has("office_words", "蚕桑") and words.has("office_words", "漁牧")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('leavng = ["x"]', "no word list words.leavng; use leaving"),
        ('bodies.org.educ = ["x"]', "use bodies.org.edu"),
        ('verbs = ["@verbs"]', "is not a word"),
        ('date_months.1 = ["enero"]', "only in its language's file"),
        ("verbs = 3", "words.verbs"),
    ],
)
def test_a_faulty_list_is_refused(tmp_path, line, message):
    with pytest.raises(KgError, match=message):
        lexicon(tmp_path, f"[words]\n{line}")
