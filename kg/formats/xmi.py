"""UIMA CAS XMI, in XML 1.0 and 1.1."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

from lxml import etree

from kg.annotations.identifiers import SEPARATOR
from kg.formats.cas import TOKEN, Assembly, Cas, Features
from kg.problems import Unreadable

_PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True, collect_ids=False,
    remove_blank_text=True, remove_comments=True, remove_pis=True,
)  # fmt: skip
_ID = "{http://www.omg.org/XMI}id"
_DOCTYPE = "it has a DOCTYPE, which XMI never has, and entities are never expanded. Export it again from INCEpTION."
_SEGMENTATION = re.compile(rb'xmlns:(\w+)="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type\.ecore"')
# libxml2 knows XML 1.0 only. Each control character that 1.1 allows travels through it as a noncharacter.
_CONTROL = re.compile(rb"&#(?:0*(\d\d?)|x0*([01]?[0-9a-fA-F]));")
_NONCHARACTERS = 0xFDD0
_RESTORED = {_NONCHARACTERS + code: code for code in range(32)}


@cache
def _type_name(tag: str) -> str:
    """`{http:///webanno/custom.ecore}NER` is `webanno.custom.NER`."""
    namespace, _, name = tag.rpartition("}")
    package = namespace.removeprefix("{http:///").removesuffix(".ecore").replace("/", ".")
    return name if package in ("", "uima.noNamespace") else f"{package}.{name}"


@cache
def _token_runs(prefix: bytes) -> re.Pattern[bytes]:
    token = b"<" + prefix + rb":Token [^>]*+(?<=/)>"
    return re.compile(token + rb"(?:\s*+" + token + b")*+")


def _disguise(found: re.Match[bytes]) -> bytes:
    code = int(found[1]) if found[1] else int(found[2], 16)
    return found[0] if code in (0, 9, 10, 13) or code > 31 else b"&#%d;" % (_NONCHARACTERS + code)


def _parse(data: bytes) -> tuple[Any, bool]:
    """The root element, and whether control characters are disguised in it."""
    try:
        return etree.fromstring(data, _PARSER), False
    except etree.XMLSyntaxError:
        if b"<!DOCTYPE" in data[:4096]:
            raise Unreadable(_DOCTYPE) from None
    try:
        return etree.fromstring(_CONTROL.sub(_disguise, data), _PARSER), True
    except etree.XMLSyntaxError as error:
        whole = re.search(rb"XMI\s*>\s*\Z", data[-200:].replace(b"\0", b""))
        cause = "it is not well-formed XML" if whole else "it is cut short before its closing tag"
        reason = re.sub(r",? line \d+, column \d+.*", "", error.msg or "").strip()
        place = "line {}, column {}".format(*error.position)
        raise Unreadable(f"{cause} ({reason}). Export it again from INCEpTION.", place) from None


def _tokens(data: bytes) -> Iterator[tuple[str, Features]]:
    for element in _parse(data)[0]:
        if _type_name(element.tag) == TOKEN:
            yield element.get(_ID), {name: element.get(name, "0") for name in ("begin", "end")}


def read(data: bytes) -> Cas:
    # Tokens are most of a file, and nearly never needed. Cutting them out is several times faster than parsing them.
    declared = _SEGMENTATION.search(data, 0, 8192)
    try:
        root, disguised = _parse(_token_runs(declared[1]).sub(b"", data) if declared else data)
    except Unreadable:
        root, disguised = _parse(data)  # for the true line number
    if root.getroottree().docinfo.doctype:
        raise Unreadable(_DOCTYPE)
    if not root.tag.endswith("XMI"):
        raise Unreadable("it is XML, but not XMI. In INCEpTION, export it as “UIMA CAS XMI”.")
    structures: dict[str, dict[str, Features]] = {}
    views: dict[str, set[str]] = {}
    last_tag, of_type = None, {}
    for element in root:
        tag, features = element.tag, dict(element.items())
        if tag != last_tag:
            last_tag, of_type = tag, structures.setdefault(_type_name(tag), {})
        if len(element):
            for name in {child.tag for child in element}:
                features[name] = SEPARATOR.join(child.text or "" for child in element.iterchildren(name))
        if disguised:
            features = {name: value.translate(_RESTORED) for name, value in features.items()}
        number = features.pop(_ID, None)
        if number is None and "members" in features:
            views.setdefault(features.get("sofa", ""), set()).update(features["members"].split())
        elif number is None and _type_name(tag) != "uima.cas.View" or number in of_type:
            message = f"a {_type_name(tag)} has {'the xmi:id of another' if number else 'no xmi:id'}. Export it again."
            raise Unreadable(message, number and f"annotation {number}")
        elif number is not None:
            of_type[number] = features
    structures.pop(TOKEN, None)
    return Assembly(structures, views, lambda: _tokens(data)).cas


def title_if_named_after(stem: str, head: bytes) -> str | None:
    """The document's name, where the file bears the annotator's: INCEpTION puts that in `documentId`."""
    if b'documentId="%s"' % stem.encode() not in head:
        return None
    title = re.search(rb'documentTitle="([^"]+)"', head)
    return unquote(html.unescape(title[1].decode(errors="replace"))) if title else None
