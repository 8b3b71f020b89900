"""The graph in other people's models: CIDOC CRM, Web Annotation and NIF."""

from kg.export.terms import PREFIXES, Always, Term, Triples, constant, constant_if, iri, term_for, text, typed, word
from kg.store.kinds import KINDS, ClaimKind

_CRM_CLASSES = {
    "person": "crm:E21_Person",
    "group": "crm:E74_Group",
    "organization": "crm:E74_Group",
    "place": "crm:E53_Place",
    "event": "crm:E5_Event",
    "work": "crm:E89_Propositional_Object",
}
# How an entity of each kind takes part in an activity.
_IN_ACTIVITY = {
    "person": "crm:P11_had_participant",
    "place": "crm:P7_took_place_at",
    "organization": "crm:P11_had_participant",
    "event": "crm:P10_falls_within",
    "work": "crm:P16_used_specific_object",
}
_ACTING = dict.fromkeys(["person", "organization"], "crm:P14_carried_out_by")
_RELATION_TYPE = "'relation-' || left(md5(relation), 16)"
_BOUNDS = {
    "crm:P82a_begin_of_the_begin": "start_earliest",
    "crm:P81a_end_of_the_begin": "start_latest",
    "crm:P81b_begin_of_the_end": "end_earliest",
    "crm:P82b_end_of_the_end": "end_latest",
}
_PLACED = "(FROM mentions WHERE start_char NOTNULL)"


def _a(name: str) -> tuple[str, Term]:
    return "rdf:type", constant(name)


def _offset(value: str) -> Term:
    return typed(value, "xsd:nonNegativeInteger")


def _time_span(base: str, rows: str, key: str, bounds: dict[str, str]) -> list[Triples]:
    dated = f"(FROM {rows} WHERE coalesce({', '.join(bounds.values())}) NOTNULL)"
    span = iri(base, f"{key} || '-time'")
    moments = [
        (name, typed(f"{day} || '{'T00:00:00' if 'a_' in name else 'T23:59:59'}'", "xsd:dateTime"))
        for name, day in bounds.items()
    ]
    return [
        Triples(dated, iri(base, key), [("crm:P4_has_time-span", span)]),
        Triples(dated, span, [_a("crm:E52_Time-Span")], moments),
    ]


def _activities(base: str, kind: ClaimKind) -> list[Triples]:
    """A claim is an activity of its subject, documented in its source."""
    rows = f"""(SELECT claim.*, one.kind AS subject_kind, other.kind AS object_kind, {_RELATION_TYPE} AS type_id
        FROM {kind.rows} AS claim JOIN entities AS one ON one.entity_id = subject_id
        LEFT JOIN entities AS other ON other.entity_id = object_id ORDER BY claim_id)"""
    always: Always = [
        _a("crm:E7_Activity"),
        ("crm:P2_has_type", constant(kind.classes[0])),
        ("crm:P70i_is_documented_in", iri(base, "document_id")),
    ]
    optional = [
        ("crm:P2_has_type", iri(base, "coalesce(role_id, type_id)")),
        ("crm:P7_took_place_at", iri(base, "place_id")),
        ("crm:P3_has_note", text("passage")),
    ]
    for end, terms in (("subject", _IN_ACTIVITY | _ACTING), ("object", _IN_ACTIVITY)):
        optional += [(name, iri(base, f"if({end}_kind = '{one}', {end}_id, NULL)")) for one, name in terms.items()]
    if kind.subkind:
        optional.append(("crm:P2_has_type", constant_if(kind.subkind.condition, kind.subkind.rdf_class)))
    return [Triples(rows, iri(base, "claim_id"), always, optional), *_time_span(base, kind.rows, "claim_id", _BOUNDS)]


def crm(base: str) -> list[Triples]:
    entity, label = iri(base, "entity_id"), ("rdfs:label", text("label"))
    names = """(SELECT entity_id, name, entity_id || '-name-' || left(md5(name), 8) AS id
        FROM (SELECT entity_id, name FROM records
              UNION SELECT entity_id, name FROM names WHERE document NOTNULL) ORDER BY ALL)"""
    found = [
        Triples(
            "documents",
            iri(base, "document_id"),
            [_a("crm:E31_Document"), ("rdfs:label", text("document"))],
            [("crm:P190_has_symbolic_content", text("text"))],
        ),
        Triples(
            "entities",
            entity,
            [("rdf:type", term_for("if(concept = 'pers.coll', 'group', kind)", _CRM_CLASSES)), label],
            [("skos:closeMatch", iri(PREFIXES["wd"], "wikidata"))],
        ),
        Triples(names, entity, [("crm:P1_is_identified_by", iri(base, "id"))]),
        Triples(names, iri(base, "id"), [_a("crm:E41_Appellation"), ("crm:P190_has_symbolic_content", text("name"))]),
        Triples("roles", iri(base, "role_id"), [_a("crm:E55_Type"), label]),
        Triples(
            f"(SELECT DISTINCT {_RELATION_TYPE} AS id, relation AS label FROM relations ORDER BY ALL)",
            iri(base, "id"),
            [_a("crm:E55_Type"), label],
        ),
        *(triples for kind in KINDS.values() for triples in _activities(base, kind)),
    ]
    for event, name, link in (
        ("birth", "crm:E67_Birth", "crm:P98_brought_into_life"),
        ("death", "crm:E69_Death", "crm:P100_was_death_of"),
    ):
        rows = f"""(SELECT *, subject_id || '-{event}' AS event FROM facts
            WHERE property IN ('{event}_date', '{event}_place'))"""
        whole = f"""(SELECT event, subject_id, min(first_day) AS first, max(last_day) AS last
            FROM {rows} GROUP BY ALL ORDER BY ALL)"""
        places = f"(SELECT DISTINCT event, object_id FROM {rows} WHERE object_id NOTNULL ORDER BY ALL)"
        found += [
            Triples(whole, iri(base, "event"), [_a(name), (link, iri(base, "subject_id"))]),
            Triples(places, iri(base, "event"), [("crm:P7_took_place_at", iri(base, "object_id"))]),
            *_time_span(
                base, whole, "event", {"crm:P82a_begin_of_the_begin": "first", "crm:P82b_end_of_the_end": "last"}
            ),
        ]
    for fact, name in (("part_of", "crm:P107i_is_current_or_former_member_of"), ("within", "crm:P89_falls_within")):
        rows = f"(SELECT DISTINCT subject_id, object_id FROM facts WHERE property = '{fact}' ORDER BY ALL)"
        found.append(Triples(rows, iri(base, "subject_id"), [(name, iri(base, "object_id"))]))
    return found


def web_annotation(base: str) -> list[Triples]:
    """Each mention is an annotation that tags a stretch of its document, and may identify it."""

    def part(name: str, condition: str = "true") -> Term:
        return iri(base, f"if({condition}, mention_id || '-{name}', NULL)")

    bodies = [
        ("oa:hasBody", part("tag", "tag NOTNULL")),
        ("oa:hasBody", iri(base, "entity_id")),
        ("oa:hasBody", iri(PREFIXES["wd"], "wikidata")),
        ("oa:motivatedBy", iri(PREFIXES["oa"], "if(entity_id NOTNULL, 'identifying', NULL)")),
    ]
    selectors = [
        ("oa:hasSelector", part("position", "start_char NOTNULL")),
        ("oa:hasSelector", part("quote", "text NOTNULL")),
    ]
    return [
        Triples(
            "documents", iri(base, "document_id"), [("rdfs:label", text("document"))], [("rdf:value", text("text"))]
        ),
        Triples("entities", iri(base, "entity_id"), [("rdfs:label", text("label"))]),
        Triples(
            "mentions",
            iri(base, "mention_id"),
            [_a("oa:Annotation"), ("oa:motivatedBy", constant("oa:tagging")), ("oa:hasTarget", part("target"))],
            bodies,
        ),
        Triples(
            "mentions",
            part("target"),
            [_a("oa:SpecificResource"), ("oa:hasSource", iri(base, "document_id"))],
            selectors,
        ),
        Triples(
            _PLACED,
            part("position"),
            [_a("oa:TextPositionSelector"), ("oa:start", _offset("start_char")), ("oa:end", _offset("end_char"))],
        ),
        Triples(
            "(FROM mentions WHERE text NOTNULL)",
            part("quote"),
            [_a("oa:TextQuoteSelector"), ("oa:exact", text("text"))],
        ),
        Triples(
            "(FROM mentions WHERE tag NOTNULL)",
            part("tag"),
            [_a("oa:TextualBody"), ("rdf:value", text("tag")), ("oa:hasPurpose", constant("oa:tagging"))],
        ),
    ]


def nif(base: str) -> list[Triples]:
    """NIF names a stretch by its offsets alone, so here each mention keeps its own IRI, and stacked ones stay apart."""
    phrase: Always = [
        _a("nif:Phrase"),
        ("nif:referenceContext", iri(base, "document_id")),
        ("nif:beginIndex", _offset("start_char")),
        ("nif:endIndex", _offset("end_char")),
    ]
    about = [
        ("nif:anchorOf", text("text")),
        ("itsrdf:taClassRef", iri(PREFIXES["tag"], "concept")),
        ("itsrdf:taIdentRef", iri(base, "if(wikidata ISNULL, entity_id, NULL)")),
        ("itsrdf:taIdentRef", iri(PREFIXES["wd"], "wikidata")),
        ("kg:tag", text("tag")),
    ]
    context: Always = [_a("nif:Context"), ("rdfs:label", text("document")), ("nif:beginIndex", _offset("0"))]
    whole = [("nif:isString", text("text")), ("nif:endIndex", _offset("length(text)")), ("dcterms:date", word("date"))]
    return [
        Triples("documents", iri(base, "document_id"), context, whole),
        Triples(_PLACED, iri(base, "mention_id"), phrase, about),
    ]


PROFILES = {"crm": crm, "oa": web_annotation, "nif": nif}
