"""`kg.toml`. Every setting is optional."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from kg.annotations import tags
from kg.problems import KgError
from kg.wording import labels
from kg.wording.kinship import INVERSES
from kg.wording.lexicon import FIXED, Lexicon, shipped_lists, with_additions

FILE_NAME = "kg.toml"
Genre = Literal["biography", "newspaper", "other"]
# Characters that N-Triples does not allow in an IRI.
NOT_IN_IRI = r'\x00-\x20<>"{}|^`\\'


@dataclass(frozen=True)
class LayerSettings:
    """Layers, by full or short name, and features that override what would be detected."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    entities: tuple[str, ...] = ()
    tag_feature: str | None = None
    wikidata_feature: str | None = None
    mcbd_feature: str | None = None
    number_feature: str | None = None
    # A relation layer, a chain layer, a link feature, or a label on any of them.
    positions: tuple[str, ...] = ()
    coreference: tuple[str, ...] = ()
    discontinuity: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


@dataclass(frozen=True)
class WikidataSettings:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    contact: str | None = None
    sparql_url: str = "https://query.wikidata.org/sparql"
    api_url: str = "https://www.wikidata.org/w/api.php"


@dataclass(frozen=True)
class Creator:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    name: str  # "Family, Given" for a person
    affiliation: str | None = None
    orcid: str | None = None

    def __post_init__(self) -> None:
        if not self.name.strip(" ,"):
            raise ValueError('a creator needs a name, such as "Shen, Mei"')
        if self.orcid and not re.fullmatch(r"(https://orcid\.org/)?(\d{4}-){3}\d{3}[\dX]", self.orcid):
            raise ValueError(f"“{self.orcid}” is not an ORCID iD, which is four groups of four digits")


@dataclass(frozen=True)
class Dataset:
    """What a deposit says of itself."""

    __pydantic_config__ = {"extra": "forbid", "coerce_numbers_to_str": True}  # noqa: RUF012

    title: str | None = None
    creators: tuple[Creator, ...] = ()
    license: str | None = None
    description: str | None = None
    version: str | None = None
    year: int | None = None
    doi: str | None = None
    variables: dict[str, str] = field(default_factory=dict)  # what the user's own columns mean

    def __post_init__(self) -> None:
        if self.doi and not re.fullmatch(f"10\\.[0-9.]+/[^{NOT_IN_IRI}]+", self.doi):
            raise ValueError(f"“{self.doi}” is not a DOI; give the part that begins with “10.”")

    def as_json(self) -> str | None:
        """As a graph keeps it. None if nothing is set."""
        return json.dumps(asdict(self), ensure_ascii=False) if self != Dataset() else None

    @classmethod
    def from_json(cls, text: str) -> Dataset:
        values = json.loads(text)
        return cls(**values | {"creators": tuple(Creator(**one) for one in values.get("creators", ()))})


@dataclass(frozen=True)
class Settings:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    annotator: str | None = None
    genre: Genre | None = None
    genres: dict[str, Genre] = field(default_factory=dict)
    encoding: str | None = None
    open_end_years: int = 10
    office_words: tuple[str, ...] = ()
    base_iri: str = "urn:histkg:id:"
    mcbd_url: str | None = None
    decisions: Path | None = None
    ids: Path | None = None
    gazetteer: tuple[Path, ...] = ()  # the user's own lists of places
    layers: LayerSettings = LayerSettings()
    wikidata: WikidataSettings = WikidataSettings()
    dataset: Dataset = field(default_factory=Dataset)
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)  # additions to the lists of `kg.wording`
    tags: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # what the labels of links mean
    columns: dict[str, str] = field(default_factory=dict)
    variables: dict[str, Literal["person", "organization", "place", "claim"]] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # the Wikidata item of a source or of a document

    @property
    def lexicon(self) -> Lexicon:
        words = {**self.words, "office_words": self.office_words + self.words.get("office_words", ())}
        for label, meant in self.links.items():
            heading = f"{labels.LIST}.{meant}"
            words[heading] = (*words.get(heading, ()), label)
        return with_additions(words)

    def __post_init__(self) -> None:
        for heading, words in self.words.items():
            known = sorted({*shipped_lists(), *(one.partition(".")[0] for one in shipped_lists())})
            if heading not in known:
                near = " or ".join(get_close_matches(heading, known)) or "one of those in docs/reference/wording.md"
                raise ValueError(f"there is no word list words.{heading}; use {near}")
            if heading.startswith(FIXED):
                raise ValueError(
                    f"words.{heading} can be extended only in its language's file; see docs/reference/wording.md"
                )
            if odd := next((word for word in words if word.strip().startswith("@") or word.strip() == "!"), None):
                raise ValueError(f"words.{heading}: “{odd}” is not a word; give the words themselves")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"“{self.encoding}” is not an encoding; try gb18030, big5 or cp1252") from None
        if self.open_end_years < 0:
            raise ValueError("open_end_years cannot be negative")
        if not re.fullmatch(f"[A-Za-z][A-Za-z0-9+.-]*:[^{NOT_IN_IRI}]*[/#:]", self.base_iri):
            raise ValueError(
                'base_iri must be an address that ends in "/", "#" or ":", such as https://example.org/id/'
            )
        if self.mcbd_url and not re.fullmatch(f"https?://[^{NOT_IN_IRI}]*{{id}}[^{NOT_IN_IRI}]*", self.mcbd_url):
            raise ValueError("mcbd_url must be an address with {id} where the number goes")
        for source, item in self.sources.items():
            if not re.fullmatch("Q[1-9][0-9]*", item):
                raise ValueError(f"sources.{source}: “{item}” is not a Wikidata id, which is a Q and a number")
        for label, meant in self.links.items():
            if meant not in (meanings := [*labels.MEANINGS, *INVERSES]):
                close = get_close_matches(meant.lower(), meanings, 1) or meanings
                raise ValueError(f"links.{label}: a label cannot mean “{meant}”; use {' or '.join(close)}")
        for tag, meant in self.tags.items():
            if meant.lower() not in tags.concepts():
                close = get_close_matches(meant.lower(), tags.concepts(), 1)
                raise ValueError(f"tags.{tag}: “{meant}” is not a standard tag" + "".join(f"; try {c}" for c in close))


def find(inputs: Sequence[Path]) -> Path | None:
    """The `kg.toml` in the first input folder that has one, or else in the working folder."""
    return next((folder / FILE_NAME for folder in (*inputs, Path()) if (folder / FILE_NAME).is_file()), None)


def _fault(error: Any) -> str:
    *section, name = [str(step) for step in error["loc"]] or [""]
    if error["type"] != "unexpected_keyword_argument":
        return ".".join([*section, name]) + ": " * bool(name) + str(error["msg"]).removeprefix("Value error, ")
    sections: dict[str, Any] = {
        "layers": LayerSettings,
        "wikidata": WikidataSettings,
        "dataset": Dataset,
        "dataset.creators": Creator,
    }
    known = list(sections.get(".".join(section[:2]), Settings).__dataclass_fields__)
    close = get_close_matches(name, known, 1) or known
    return f"there is no setting {'.'.join([*section, name])}; use {' or '.join(close)}"


def load(path: Path | None, columns: Mapping[str, str] | None = None, encoding: str | None = None) -> Settings:
    """The settings in a file, with what the command line gives on top."""
    settings = Settings() if path is None else _read(path)
    try:
        return replace(
            settings, columns={**settings.columns, **(columns or {})}, encoding=encoding or settings.encoding
        )
    except ValueError as error:
        raise KgError(f"{error}.") from None


def _by_heading(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `bodies.org.edu = …` as tables within tables. One word needs no brackets."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _by_heading(value, f"{prefix}{name}.")
        else:
            yield prefix + name, [value] if isinstance(value, str) else value


def _by_table(table: dict[str, Any], file: str = "") -> Iterator[tuple[str, Any]]:
    """`[columns."a.csv"]` gives keys such as `a.csv:title`. Those for a list of headers are numbered."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _by_table(value, f"{file}.{name}" if file else name)
        else:
            for number, header in enumerate(value if isinstance(value, list) else [value], 1):
                yield f"{file}:" * bool(file) + name + f" {number}" * (number > 1), header


def _read(path: Path) -> Settings:
    import tomllib

    from pydantic import TypeAdapter, ValidationError

    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise KgError(f"{path}: {error.strerror}. Check the path given for the settings.") from None
    except UnicodeDecodeError:
        raise KgError(f"{path} is not UTF-8, which TOML requires. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise KgError(f"{path} is not valid TOML: {error}. Text values need quotes.") from None
    if isinstance(layers := values.get("layers"), dict):
        for name, value in layers.items():
            if isinstance(value, str) and not name.endswith("_feature"):
                layers[name] = [value]
    if isinstance(dataset := values.get("dataset"), dict) and "creators" in dataset:
        creators = dataset["creators"] if isinstance(dataset["creators"], list) else [dataset["creators"]]
        dataset["creators"] = [{"name": one} if isinstance(one, str) else one for one in creators]
    if isinstance(values.get("words"), dict):
        values["words"] = dict(_by_heading(values["words"]))
    if isinstance(values.get("columns"), dict):
        values["columns"] = dict(_by_table(values["columns"]))
    for name in ("decisions", "ids"):
        if isinstance(values.get(name), str):
            values[name] = path.parent / values[name]
    if isinstance(lists := values.get("gazetteer"), str | list):
        lists = [lists] if isinstance(lists, str) else lists
        values["gazetteer"] = [path.parent / one if isinstance(one, str) else one for one in lists]
    try:
        return TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        raise KgError(f"{path}: {'; '.join(map(_fault, error.errors()))}.") from None
