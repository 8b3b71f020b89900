"""Every person and text here is invented, and so is every body but the Rotary Club and the organs of state."""

import csv
import random
import runpy

import pytest

import kg
from kg.problems import KgError
from kg.tagging import known_names
from kg.wording import BUILT_IN, fold_text, with_additions
from tests.making import DATA, EXAMPLE, ROOT, column, needs_data, rows

POSTS = "SELECT person, title, organization FROM tenures WHERE document = '{}' ORDER BY ALL"
CASES = {
    "昨由華源銀行總經理祝頌堯君介紹入會": "祝頌堯/總經理/華源銀行",
    "昨由华源银行总经理祝颂尧介绍入会": "祝颂尧/总经理/华源银行",
    "昨日沈市長鶴汀到會演說": "沈鶴汀/市長/",
    "繼由財政部程部長致詞": "程/部長/財政部",
    "並請陸文淵敎授演講": "陸文淵/敎授/",
    "昨由沈鶴汀局長報告": "沈鶴汀/局長/",
    "同益社社長沈鶴汀、副社長陸文淵、書記程子和等": "沈鶴汀/社長/同益社 程子和/書記/同益社 陸文淵/副社長/同益社",
    "到同益社長沈鶴汀副社長陸文淵等": "沈鶴汀/社長/同益社 陸文淵/副社長/同益社",
    "同益商會理事沈鶴汀、陸文淵、程子和等": "沈鶴汀/理事/同益商會 程子和/理事/同益商會 陸文淵/理事/同益商會",
    "計到董事沈鶴汀陸文淵等": "沈鶴汀/董事/ 陸文淵/董事/",
    "到有會長沈鶴汀、陸文淵等": "沈鶴汀/會長/",
    "由恆豐洋行大班麥克斯韋爾氏演說": "麥克斯韋爾/大班/恆豐洋行",
    "英國領事韋爾登昨抵滬": "韋爾登/英國領事/",
    "華源銀行董事長兼同益商會會長沈鶴汀氏": "沈鶴汀/會長/同益商會 沈鶴汀/董事長/華源銀行",
    "公推沈鶴汀爲會長、陸文淵爲副會長、": "沈鶴汀/會長/ 陸文淵/副會長/",
    "沈鶴汀君曾任華源銀行協理明遠大學敎授等職": "沈鶴汀/協理/華源銀行 沈鶴汀/敎授/明遠大學",
    "得總經理沈鶴汀君之力丶沈君爲同益社主席丶": "沈鶴汀/主席/同益社 沈鶴汀/總經理/",
    "由同益社副社長沈　汀氏給獎": "沈　汀/副社長/同益社",
    "同益社昨開常會、由該社書記沈鶴汀報告": "沈鶴汀/書記/同益社",
    "同益社昨開常會、由社長沈鶴汀報告": "沈鶴汀/社長/同益社",
    "同益社昨開常會、該會董事沈鶴汀報告": "沈鶴汀/董事/",
    "同益社與明德社昨開常會、由該社書記沈鶴汀報告": "沈鶴汀/書記/",
    "同益社昨開常會　　昨據該社書記沈鶴汀云": "沈鶴汀/書記/",
    "同益社昨開常會、本社記者沈鶴汀往訪": "沈鶴汀/記者/",
    "益商會會長沈鶴汀 昨由同益商會會長沈鶴汀、": "沈鶴汀/會長/同益商會",
    "由同益社員沈鶴汀君陪同": "沈鶴汀/社員/同益社",
    "由恆豐洋行經理Wren氏演說、並請Voss主教致詞": "Voss/主教/ Wren/經理/恆豐洋行",
    "該園係會員沈鶴汀氏私宅": "沈鶴汀/會員/",
    "程外長十三日晚設宴": "程/外長/",
    "馬君語記者、到會員百餘人": "",
    "由沈鶴汀主席、會長報告會務、各代表高呼口號": "",
    "市長方面表示、經理陳述經過、秘書處通告": "",
    "到者有局長沈鶴汀夫人等": "",
}


def table(path, texts, **columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        lines = ([name, text, *columns.values()] for name, text in texts.items())
        csv.writer(file).writerows([["DocId", "Text", *columns], *lines])
    return path


def drafted(folder, texts, *inputs, model=None, **columns):
    tagged = kg.tag([table(folder / "texts.csv", texts, **columns), *inputs], folder / "drafts", model=model)
    return tagged, kg.build(folder / "drafts", folder / "graph.duckdb")


def posts(graph, document):
    return " ".join("/".join(value or "" for value in row) for row in rows(graph, POSTS.format(document)))


@pytest.fixture(scope="module")
def press(tmp_path_factory):
    texts = {f"n{number}": text for number, text in enumerate(CASES)}
    return drafted(tmp_path_factory.mktemp("press"), texts, Source="shunpao", Date="1931-05-14")[1]


@pytest.mark.parametrize(("number", "text"), list(enumerate(CASES)), ids=range(len(CASES)))
def test_posts(press, number, text):
    assert posts(press, f"n{number}") == CASES[text]


@pytest.mark.parametrize(
    "text", ["前同益社長沈鶴汀昨抵滬", "同益社前社長沈鶴汀昨抵滬", "沈鶴汀君爲前同益社長、", "沈鶴汀君曾任同益社社長、"]
)
def test_a_former_post_is_not_held_on_the_day(tmp_path, text):
    _, graph = drafted(tmp_path, {"SPSP193105140001": text, "SPSP193105140002": "同益社長陸文淵昨抵滬"})
    assert rows(graph, "SELECT person, organization, first_year FROM tenures ORDER BY document") == [
        ("沈鶴汀", "同益社", None),
        ("陸文淵", "同益社", 1931),
    ]


def test_a_shenbao_id_gives_the_genre_and_the_date(tmp_path):
    text = "小傳如左　　陸君歷任明德商會董事、昨由恆豐銀行協理程子和君陪同到會、"
    _, graph = drafted(tmp_path, {"SPSP192403050101": text})
    assert rows(graph, "SELECT genre, date, subject_id FROM documents") == [("newspaper", "1924-03-05", None)]
    assert ("程子和", "協理", "恆豐銀行", 1924) in rows(
        graph, "SELECT person, title, organization, first_year FROM tenures"
    )
    assert sorted(column(graph, "SELECT person FROM tenures")) == ["程子和", "陸"]


def test_with_nothing_stated_the_look_decides(tmp_path):
    texts = {
        "entry": "沈鶴汀　字雲皋。歷任華源銀行協理。",
        "news": "白菜　昨日本埠菜市稍貴、據同益商會會長沈鶴汀云、",
        "unclear": "華源銀行協理沈鶴汀謹啓",
    }
    tagged, graph = drafted(tmp_path, texts)
    assert rows(graph, "SELECT genre, subject_id NOTNULL FROM documents ORDER BY document") == [
        ("biography", True),
        ("newspaper", False),
        ("other", False),
    ]
    assert [(one.document, one.kind) for one in tagged.problems] == [("unclear", "genre not covered")]
    assert posts(graph, "unclear") == "沈鶴汀/協理/華源銀行"


def test_a_stated_genre_wins_over_the_look(tmp_path):
    _, graph = drafted(tmp_path, {"a": "沈鶴汀　字雲皋。歷任華源銀行協理。"}, Genre="newspaper")
    assert rows(graph, "SELECT genre, subject_id FROM documents") == [("newspaper", None)]


def test_what_was_not_read_is_said(tmp_path):
    english = "Mr. Shen was born at Huchow and has been the manager of a bank there for many years. "
    texts = {
        "english": english,
        "japanese": "沈鶴汀　明遠大學ヲ卒業シ華源銀行ノ經理トナル",
        "directory": "".join(
            f"{name}　地址南京路{n}號　電話九{n}\n" for n, name in enumerate(["恆豐號", "同益莊", "明德行"])
        ),
        "both": "沈鶴汀　字雲皋。" + "歷任華源銀行協理。" * 12 + english * 2,
    }
    tagged, graph = drafted(tmp_path, texts)
    assert {one.document: one.kind for one in tagged.problems if one.severity == "warning"} == {
        "english": "not Chinese",
        "japanese": "not Chinese",
        "directory": "genre not covered",
        "both": "partly read",
    }
    assert column(graph, "SELECT DISTINCT document FROM mentions") == ["both"]


def test_a_model_warns_of_a_script_that_it_never_learnt(tmp_path):
    kg.train(EXAMPLE, tmp_path / "model", method="gazetteer")
    texts = {"english": "Mr. Shen manages a bank.", "SPSP193105140001": "沈鶴汀　任華源銀行協理"}
    tagged, graph = drafted(tmp_path, texts, model=tmp_path / "model")
    assert [(one.document, one.kind) for one in tagged.problems] == [("english", "language not learnt")]
    assert column(graph, "SELECT genre FROM documents WHERE document LIKE 'SPSP%'") == ["newspaper"]


def test_a_graph_lends_its_names(tmp_path):
    (tmp_path / "posts.csv").write_text("Name,Position,Organization\n爨𣿬鼒,經理,有所爲齋\n", encoding="utf-8")
    kg.build(tmp_path / "posts.csv", known := tmp_path / "known.duckdb")
    texts = {"SPSP193105140001": "昨有所爲齋經理爨𣿬鼒設宴"}
    assert posts(drafted(tmp_path, texts)[1], "SPSP193105140001") == ""
    assert posts(drafted(tmp_path, texts, known)[1], "SPSP193105140001") == "爨𣿬鼒/經理/有所爲齋"
    with pytest.raises(KgError, match="Give the texts"):
        kg.tag(known, tmp_path / "none")


def test_the_officers_of_a_chapter_are_in_the_press(tmp_path):
    texts = {
        "SPSP193105140001": "天津扶輪社社長沈鶴汀、書記陸文淵、及華源銀行協理程子和、天津扶輪社兒童委員會顧問方靜之等"
    }
    answer = drafted(tmp_path, texts)[1].query("in-the-press", organization="扶輪社")
    assert sorted(zip(answer.person, answer.title, answer.unit, strict=True)) == [
        ("方靜之", "顧問", "天津扶輪社兒童委員會"),
        ("沈鶴汀", "社長", "天津扶輪社"),
        ("陸文淵", "書記", "天津扶輪社"),
    ]


def test_shuffled_words_never_break_it(tmp_path):
    chance, text = random.Random(0), "\n".join(CASES)
    texts = {
        f"n{number}": "".join(text[n : n + chance.randrange(1, 9)] for n in chance.choices(range(len(text)), k=30))
        for number in range(300)
    }
    tagged, graph = drafted(tmp_path, texts, Source="shunpao", Date="1931")
    assert tagged.documents == 300
    assert not graph.report.errors
    assert not column(graph, "SELECT message FROM problems WHERE kind IN ('no holder', 'link not used')")


@needs_data
def test_the_labelled_windows(tmp_path):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/newspapers.py"))
    kg.tag(DATA / benchmark["WINDOWS"], tmp_path / "drafts")
    graph = kg.build(tmp_path / "drafts", tmp_path / "graph.duckdb")
    assert column(graph, "SELECT DISTINCT genre FROM documents") == ["newspaper"]
    score = benchmark["score"](graph, DATA, "test")
    assert score.precision >= 0.85
    assert score.recall >= 0.60


def test_the_users_words_decide_which_names_of_a_graph_are_generic(tmp_path):
    (tmp_path / "posts.csv").write_text("person,title,organization\n沈鶴汀,經理,有所爲齋\n", encoding="utf-8")
    kg.build(tmp_path / "posts.csv", known := tmp_path / "known.duckdb").close()
    assert known_names.read([known], BUILT_IN).bodies == {fold_text("有所爲齋")}
    assert not known_names.read([known], with_additions({"office_words": ("有所爲齋",)})).bodies
