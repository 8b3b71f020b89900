"""Seeded biographies and newspaper articles, with what each of them says. Nothing here reads a graph."""

import random
from itertools import product
from typing import NamedTuple

from tests.making import xmi

PEOPLE = {"陸文淵": "靜波", "程子和": "墨莊", "方靜之": "蘭谷", "葉紹棠": "少甫", "顧伯年": "松喬", "祝頌平": "介眉"}
REPORTED = ["韓立本", "馮守正", "唐鏡清", "任百川"]
PARENTS = {"華源銀行總務處": "華源銀行", "華源銀行總務處文書科": "華源銀行總務處", "西湖岸大學法學院": "西湖岸大學"}
BODIES = ["華源銀行", "華源銀行總務處", "華源銀行總務處文書科", "同益紗廠", "西湖岸大學"]
SCHOOLS = ["西湖岸大學", "西湖岸大學法學院", "明遠書院"]
WITHIN = {"吳興": "浙江", "南潯": "吳興", "無錫": "江蘇"}
PLACES = ["上海", "北京", "浙江", "吳興", "南潯", "無錫"]
LEVELS = {"浙江": "reg", "江蘇": "reg", "南潯": "dist"}
ITEMS = {"上海": "Q8686", "北京": "Q956"}
BOOKS = {"甲錄": 1941, "乙錄": 1946, "丙錄": None}
OPEN_YEARS = 10


class Claim(NamedTuple):
    kind: str
    document: str
    person: str
    title: str
    body: str | None
    place: str | None
    shape: str  # "from", "range", "until", "during" or "undated"
    first: int | None
    last: int | None
    passage: str

    @property
    def wording(self):
        if self.shape in ("undated", "during"):
            return None
        return f"{self.first}年至{self.last}年" if self.shape == "range" else f"{self.first}年"

    @property
    def certain(self):
        return set(range(self.first, self.last + 1)) if self.first else set()

    @property
    def possible(self):
        """As docs/reference/meaning.md has it: an open start or end counts for ten years."""
        if not self.first:
            return set(range(1880, 1960))
        before, after = self.shape in ("until", "during"), self.shape in ("from", "during")
        return set(range(self.first - OPEN_YEARS * before, self.last + OPEN_YEARS * after + 1))


class Fact(NamedTuple):
    document: str
    person: str
    what: str
    value: str


class Document(NamedTuple):
    name: str
    source: str
    year: int | None
    genre: str
    markup: str


def upwards(name, parents):
    return [name, *upwards(parents[name], parents)] if name in parents else [name]


def _body(name, marks=""):
    whole, *units = reversed(upwards(name, PARENTS))
    parts = "".join(f"[{unit.removeprefix(PARENTS[unit])}|comp.lev]" for unit in units)
    return f"[{whole}{parts}|{'org.edu' if whole in SCHOOLS else 'org.busi'} {marks}]"


def _place(name, marks=""):
    return f"[{name}|loc.adm.{LEVELS.get(name, 'town')} {marks} {'@' + ITEMS[name] if name in ITEMS else ''}]"


class Collection:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.claims, self.facts, self.documents = [], [], []
        for number, (person, book) in enumerate(product(PEOPLE, BOOKS)):
            if book == "甲錄" or number < len(BOOKS) or self.chance.random() < 0.8:
                self._biography(f"b{number:02}", person, book)
        for number, person in enumerate(REPORTED):
            self._article(f"n{number}", person)
        # One document names every place and body.
        names = "。".join([*map(_place, PLACES), *map(_body, BODIES + SCHOOLS)])
        self.documents.append(Document("places", "丁錄", None, "", names))

    def _biography(self, document, person, book):
        chance = self.chance
        markup = f"[[{person}|comp.name]|pers.ind #s]　字[{PEOPLE[person]}|pers.ind =s]。"
        # Native places say which place lies in which, so the first book has each of those that lie in another.
        given = dict(zip(PEOPLE, WITHIN, strict=False)).get(person) if book == "甲錄" else None
        born, home = chance.choice(PLACES), given or chance.choice(PLACES)
        for what, value, words in (
            ("birthDate", "1870年", "[1870年|time.abs]生。"),
            ("birthPlace", born, f"生於{_place(born)}。"),
            ("nativePlace", home, f"[{_place(WITHIN[home]) if home in WITHIN else ''}{_place(home)}人|comp.demonym]。"),
        ):
            if chance.random() < 0.7 or given:
                self.facts.append(Fact(document, person, what, value))
                markup += words
        spells = {
            (
                chance.choice([*BODIES[: chance.choice([1, 5, 5])], None]),
                chance.choice(["經理", "教員"]),
                chance.randrange(1910, 1934, 2),
            )
            for _ in range(6)
        }
        for number, (body, title, year) in enumerate(sorted(spells, key=str)):
            markup += self._post(number, document, person, body, title, year)
        if person == next(iter(PEOPLE)):
            # The books disagree on when one post began.
            year = 1890 + 7 * list(BOOKS).index(book)
            markup += f"[{year}年|time.abs #x]任{_body('同益紗廠', '#y')}[董事|comp.func >x >y]。"
            passage = f"{year}年任同益紗廠董事。"
            self.claims.append(Claim("tenure", document, person, "董事", "同益紗廠", None, "from", year, year, passage))
        school, degree, year = (
            chance.choice(SCHOOLS),
            chance.choice(["學士", "碩士"]),
            chance.choice([None, 1896, 1899, 1899, 1909]),
        )
        taken = (one.first for one in self.claims if (one.person, one.title, one.body) == (person, degree, school))
        year = next(taken, year)
        when, passage = (f"[{year}年|time.abs #e]", f"{year}年") if year else ("", "")
        markup += f"{when}得{_body(school, '#u')}[{degree}|comp.degree >u{' >e' * bool(year)}]。"
        self.claims.append(
            Claim(
                "degree",
                document,
                person,
                degree,
                school,
                None,
                "until" if year else "undated",
                year,
                year,
                f"{passage}得{school}{degree}。",
            )
        )
        if chance.random() < 0.7:
            self.facts.append(Fact(document, person, "deathDate", died := f"{chance.choice([1960, 1961])}年"))
            markup += f"卒於[{died}|time.abs]。"
        self.documents.append(Document(document, book, BOOKS[book], "biography", markup))

    def _post(self, n, document, person, body, title, year):
        chance = self.chance
        shape = chance.choice(["from", "from", "range", "range", "until", "undated"])
        if shape == "undated" and any(
            one[1:5] == (document, person, title, body) or (one.document == document and not one.first)
            for one in self.claims
        ):
            shape = "from"
        first, last = (None, None) if shape == "undated" else (year, year + chance.randrange(1, 5) * (shape == "range"))
        title = chance.choice([title, title.replace("教", "敎")])
        place, verb = chance.choice([None, *PLACES]), "辭" if shape == "until" else "任"
        claim = Claim("tenure", document, person, title, body, place, shape, first, last, "")
        # Books repeat a post exactly, or give another that begins much later. test_posts.py has the cases in between.
        for earlier in self.claims:
            same_office = (earlier.person, earlier.body, earlier.title[1]) == (person, body, title[1])
            apart = {shape, earlier.shape} <= {"from", "range"} and abs(first - earlier.first) > 6
            if same_office and not apart:
                if any(
                    one._replace(title="", passage="") == earlier._replace(document=document, title="", passage="")
                    for one in self.claims
                ):
                    return ""
                claim = earlier._replace(document=document, title=title)
                place, first, verb = claim.place, claim.first, "辭" if claim.shape == "until" else "任"
                break
        self.claims.append(
            claim._replace(passage=f"{claim.wording or ''}{'在' + place if place else ''}{verb}{body or ''}{title}。")
        )
        links = " ".join(f">{mark}{n}" for mark, value in zip("dpo", (first, place, body), strict=True) if value)
        return (
            (f"[{claim.wording}|time.abs #d{n}]" if first else "")
            + (f"在{_place(place, f'#p{n}')}" if place else "")
            + f"{verb}{_body(body, f'#o{n}') if body else ''}[{title}|comp.func {links}]。"
        )

    def _article(self, document, person):
        body, year = self.chance.choice(BODIES[:4]), self.chance.choice([1920, 1924])
        markup = f"昨日[{_body(body)}[經理|comp.func][{person}|comp.name]|pers.ind]到會。"
        self.claims.append(
            Claim("tenure", document, person, "經理", body, None, "during", year, year, f"昨日{body}經理{person}到會。")
        )
        self.documents.append(Document(document, "濱報", year, "newspaper", markup))

    def write(self, folder):
        lines = ["DocId,Source,Date,Genre"]
        for one in self.documents:
            (folder / f"{one.name}.xmi").write_bytes(xmi(one.markup))
            lines.append(f"{one.name},{one.source},{one.year or ''},{one.genre}")
        (folder / "documents.csv").write_text("\n".join(lines), encoding="utf-8")
