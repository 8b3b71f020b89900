"""UIMA CAS XMI, in XML 1.0 and 1.1."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from urllib.parse import unquote
from xml.etree import ElementTree

from kg.annotations.document import Document
from kg.annotations.identifiers import SEPARATOR
from kg.formats import files, tokens
from kg.formats.inception import structures
from kg.formats.inception.cas import TOKEN, Assembly, Cas, Features
from kg.problems import Unreadable

SIGN = rb"\s*(?=<).*?<(?:\w+:)?XMI\b"
_ID = "{http://www.omg.org/XMI}id"
_SEGMENTATION = re.compile(rb'xmlns:(\w+)="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type\.ecore"')
# Expat knows XML 1.0 only. Each control character that 1.1 allows travels through it as a noncharacter.
_CONTROL = re.compile(r"&#(?:0*(\d\d?)|x0*([01]?[0-9a-fA-F]));")
_NONCHARACTERS = 0xFDD0
_RESTORED = {_NONCHARACTERS + code: code for code in range(32)}
# XML 1.0 has no way to write a control character. A space in its place keeps the offsets.
_UNWRITABLE = frozenset(map(chr, (*range(32), 0xFFFE, 0xFFFF))) - set("\t\n\r")
_IN_ATTRIBUTES = dict.fromkeys(map(ord, _UNWRITABLE), " ") | {ord(one): f"&#{ord(one)};" for one in "\t\n\r"}
_IN_ATTRIBUTES |= {ord(one): html.escape(one) for one in '&<>"'}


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


def _disguise(found: re.Match[str]) -> str:
    code = int(found[1]) if found[1] else int(found[2], 16)
    return found[0] if code in (0, 9, 10, 13) or code > 31 else chr(_NONCHARACTERS + code)


def _parse(data: bytes) -> tuple[ElementTree.Element, bool]:
    """The root element, and whether control characters are disguised in it."""
    if b"<!DOCTYPE" in data.replace(b"\0", b""):
        raise Unreadable("it has a DOCTYPE, which XMI never has, and entities are never expanded. Export it again.")
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        return ElementTree.fromstring(data), False
    text = files.decode(data).lstrip("\ufeff \r\n")
    try:
        return ElementTree.fromstring(_CONTROL.sub(_disguise, text)), True
    except ElementTree.ParseError as error:
        cause = "it is not well-formed XML" if re.search(r"XMI\s*>\s*\Z", text[-200:]) else "it is cut short"
        reason, place = str(error).partition(":")[0], "line {}, column {}".format(*error.position)
        raise Unreadable(f"{cause} ({reason}). Export it again from INCEpTION.", place) from None


def _tokens(data: bytes) -> Iterator[tuple[str, Features]]:
    for element in _parse(data)[0]:
        if _type_name(element.tag) == TOKEN:
            yield element.get(_ID, ""), {name: element.get(name, "0") for name in ("begin", "end")}


def read(data: bytes) -> Cas:
    # Tokens are most of a file, and nearly never needed. Cutting them out is several times faster than parsing them.
    declared = _SEGMENTATION.search(data, 0, 8192)
    try:
        root, disguised = _parse(_token_runs(declared[1]).sub(b"", data) if declared else data)
    except Unreadable:
        root, disguised = _parse(data)  # for the true line number
    if not root.tag.endswith("XMI"):
        raise Unreadable("it is XML, but not XMI. In INCEpTION, export it as “UIMA CAS XMI”.")
    by_type: dict[str, dict[str, Features]] = {}
    views: dict[str, set[str]] = {}
    last_tag, of_type = None, {}
    for element in root:
        tag, features = element.tag, element.attrib
        if tag != last_tag:
            last_tag, of_type = tag, by_type.setdefault(_type_name(tag), {})
        if len(element):
            for name in {child.tag for child in element}:
                features[name] = SEPARATOR.join(child.text or "" for child in element if child.tag == name)
        if disguised:
            features = {name: value.translate(_RESTORED) for name, value in features.items()}
        number = features.pop(_ID, None)
        if number is None and "members" in features:
            views.setdefault(features.get("sofa", ""), set()).update(features["members"].split())
        elif (number is None and _type_name(tag) != "uima.cas.View") or number in of_type:
            message = f"a {_type_name(tag)} has {'the xmi:id of another' if number else 'no xmi:id'}. Export it again."
            raise Unreadable(message, number and f"annotation {number}")
        elif number is not None:
            of_type[number] = features
    by_type.pop(TOKEN, None)
    return Assembly(by_type, views, lambda: _tokens(data)).cas


def title_if_named_after(stem: str, head: bytes) -> str | None:
    """The document's name, where the file bears the annotator's: INCEpTION puts that in `documentId`."""
    if b'documentId="%s"' % stem.encode() not in head:
        return None
    title = re.search(rb'documentTitle="([^"]+)"', head)
    return unquote(html.unescape(title[1].decode(errors="replace"))) if title else None


def can_hold(text: str) -> bool:
    return _UNWRITABLE.isdisjoint(text)


def write(document: Document) -> bytes:
    return serialised(structures.of(document, tokens.sentences(document)))


def serialised(listed: list[structures.Structure]) -> bytes:
    prefixes = {"uima.cas": "cas"}
    lines = []
    templates: dict[tuple[str, ...], str] = {}  # by layer and features
    for number, (layer, features) in enumerate(listed, 1):
        if (shape := (layer, *features)) not in templates:
            package, _, name = layer.rpartition(".")
            prefix = prefixes.setdefault(package, f"type{len(prefixes)}")
            attributes = " ".join(f'{feature.lstrip("@")}="%s"' for feature in features)
            templates[shape] = f'<{prefix}:{name} xmi:id="%s" {attributes}/>'
        values = [value.translate(_IN_ATTRIBUTES) if type(value) is str else value for value in features.values()]
        lines.append(templates[shape] % (number, *values))
    namespaces = " ".join(
        f'xmlns:{prefix}="http:///{package.replace(".", "/")}.ecore"' for package, prefix in prefixes.items()
    )
    members = " ".join(map(str, range(2, len(listed) + 1)))
    root = f'<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" {namespaces} xmi:version="2.0">'
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'
    parts = [
        opening,
        '<cas:NULL xmi:id="0"/>',
        *lines[1:],
        lines[0],
        f'<cas:View sofa="1" members="{members}"/>',
        "</xmi:XMI>\n",
    ]
    return "\n".join(parts).encode()


def write_type_system(types: structures.Types) -> bytes:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>',
    ]
    for layer, (supertype, ranges) in sorted(types.items()):
        lines.append(f"<typeDescription><name>{layer}</name><supertypeName>{supertype}</supertypeName><features>")
        lines += [
            f"  <featureDescription><name>{name}</name><rangeTypeName>{range_}</rangeTypeName></featureDescription>"
            for name, range_ in sorted(ranges.items())
        ]
        lines.append("</features></typeDescription>")
    return "\n".join([*lines, "</types></typeSystemDescription>\n"]).encode()
