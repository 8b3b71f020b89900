"""Who made a data set and on what terms, as each of a deposit's files says it. What is not set is left out."""

import json
import re
from typing import Any

from kg.formats.exports import SEAL
from kg.settings import Creator, Dataset

_EXAMPLES = {"title": '"…"', "creators": '["Family name, Given name"]', "license": '"CC-BY-4.0"'}


def missing(dataset: Dataset) -> list[str]:
    return [name for name in _EXAMPLES if not getattr(dataset, name)]


def remedy(dataset: Dataset) -> str:
    lines = "".join(f"\n  {name} = {_EXAMPLES[name]}" for name in missing(dataset))
    return (
        f"The deposit lacks its {', '.join(missing(dataset))}. Before you publish it, fill in these lines in "
        f"kg.toml, build the graph again and export it again:\n  [dataset]{lines}"
    )


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _orcid(creator: Creator) -> str | None:
    return creator.orcid and f"https://orcid.org/{creator.orcid.rpartition('/')[2]}"


def _address(dataset: Dataset) -> str | None:
    return dataset.doi and f"https://doi.org/{dataset.doi}"


def _license(wording: str | None) -> dict[str, str]:
    """An identifier, an address, or the user's own terms, which the README gives.

    >>> _license("CC BY-SA 4.0"), _license("Ask us first")
    ({'name': 'CC-BY-SA-4.0'}, {'title': 'Ask us first', 'path': 'README.md'})
    """
    if not wording:
        return {}
    if re.fullmatch(r"(?i)CC(0|([ -](BY|NC|SA|ND))+)[ -]\d\.\d", wording):
        return {"name": wording.upper().replace(" ", "-")}
    if re.fullmatch(r"[-A-Za-z0-9._]+", wording):
        return {"name": wording}
    return {"path": wording} if re.fullmatch(r"https?://\S+", wording) else {"title": wording, "path": "README.md"}


def citation(dataset: Dataset) -> str | None:
    """
    >>> citation(Dataset("Bankers", (Creator("Shen, Mei"), Creator("Roux, A.")), year=2027, version="2"))
    'Shen, Mei; Roux, A. (2027). Bankers (version 2) [Data set].'
    """
    if not (dataset.title and dataset.creators):
        return None
    who = "; ".join(one.name for one in dataset.creators) + f" ({dataset.year})" * bool(dataset.year)
    what = dataset.title + f" (version {dataset.version})" * bool(dataset.version)
    return f"{who.removesuffix('.')}. {what} [Data set]. {_address(dataset) or ''}".rstrip()


def package_properties(dataset: Dataset) -> dict[str, Any]:
    """For datapackage.json."""
    return _given(
        id=_address(dataset),
        title=dataset.title,
        description=dataset.description,
        version=dataset.version,
        contributors=[
            _given(title=one.name, role="author", organization=one.affiliation, path=_orcid(one))
            for one in dataset.creators
        ],
        licenses=[_license(dataset.license)] if dataset.license else None,
        citation=citation(dataset),
    )


def dublin_core(dataset: Dataset) -> list[tuple[str, str]]:
    """For the VoID description."""
    terms = _given(
        title=dataset.title, description=dataset.description, license=dataset.license, identifier=_address(dataset)
    )
    return [*terms.items(), *(("creator", one.name) for one in dataset.creators)]


def _author(creator: Creator) -> dict[str, str]:
    family, comma, given = (part.strip() for part in creator.name.partition(","))
    if not comma:  # an institution, or a name that we cannot divide
        return _given(name=creator.name, orcid=_orcid(creator))
    names = {"family-names": family, "given-names": given}
    return _given(**names, affiliation=creator.affiliation, orcid=_orcid(creator))


def citation_file(dataset: Dataset) -> str:
    """In the Citation File Format. It is YAML, in which a value may be written as JSON."""
    terms = _license(dataset.license)
    values = {
        "cff-version": "1.2.0",
        "message": "If you use this data set, please cite it, and the sources that it rests on.",
        "type": "dataset",
        "title": dataset.title,
        "authors": [_author(one) for one in dataset.creators],
        "abstract": dataset.description,
        "version": dataset.version,
        "doi": dataset.doi,
        "license": terms.get("name"),
        "license-url": None if "title" in terms else terms.get("path"),
    }
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in _given(**values).items()]
    return "\n".join([f"# {SEAL}", *(f"# Not given: {name}" for name in missing(dataset)), *lines, ""])
