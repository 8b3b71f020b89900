"""The mapping from tables to triples. Every RDF format, and the SPARQL store, is made from this one."""

from kg.export.terms import (
    PREFIXES,
    Always,
    Term,
    Triples,
    constant,
    constant_if,
    day,
    flag,
    integer,
    iri,
    term_for,
    text,
    typed,
    word,
)
from kg.facts.rows import ClaimRow
from kg.store.database import literal
from kg.store.kinds import KINDS, ClaimKind

CLASSES = {
    "person": "kg:Person",
    "organization": "kg:Organization",
    "place": "kg:Place",
    "event": "kg:Event",
    "work": "kg:Work",
}
PROPERTIES = {
    "part_of": "org:subOrganizationOf",
    "within": "kg:within",
    "name_includes": "kg:nameIncludes",
    "address_part": "kg:addressPart",
    "address_number": "kg:addressNumber",
    "native_place": "kg:nativePlace",
    "demonym": "kg:demonym",
    "birth_date": "kg:birthDate",
    "birth_place": "kg:birthPlace",
    "death_date": "kg:deathDate",
    "death_place": "kg:deathPlace",
    "age": "kg:age",
    "surname": "kg:surname",
    "funding": "kg:funding",
    "went_abroad": "kg:wentAbroad",
    "returned": "kg:returned",
    "title": "kg:honorific",
    "qualifier": "kg:qualifier",
    "involves": "kg:involves",
    "event_place": "kg:eventPlace",
    "event_date": "kg:eventDate",
    "author": "dcterms:creator",
    "press_agency": "kg:pressAgency",
    "identifier": "dcterms:identifier",
    "described_in": "kg:describedIn",
    "attributes": "kg:attributes",
    "columns": "kg:columns",
    "table_id": "kg:tableId",
}
_YEARS = [
    ("kg:firstYear", integer("first_year")),
    ("kg:lastYear", integer("last_year")),
    ("kg:certainUntil", integer("certain_until")),
    ("kg:possibleFrom", integer("possible_from")),
    ("kg:possibleUntil", integer("possible_until")),
]
NAME_TYPES = {"courtesy": "kg:courtesyName", "art": "kg:artName"}


def mapping(info: dict[str, str]) -> list[Triples]:
    base = info["base_iri"]
    return [
        *_documents(base),
        *_entities(base, info.get("mcbd_url")),
        _roles(base),
        *(triples for kind in KINDS.values() for triples in _claims(base, kind)),
        *_posts(base),
        *_facts(base),
        *_variables(base),
        *_links(base),
        *_mentions(base),
    ]


def _documents(base: str) -> list[Triples]:
    always: Always = [("rdf:type", constant("kg:Document")), ("rdfs:label", text("document"))]
    optional = [
        ("kg:text", text("text")),
        ("kg:edtf", word("date")),
        ("kg:firstDay", day("first_day")),
        ("kg:lastDay", day("last_day")),
        ("dcterms:title", text("title")),
        ("kg:source", text("source")),
        ("kg:genre", word("genre")),
        ("kg:language", text("language")),
        ("kg:biographyOf", iri(base, "subject_id")),
    ]
    return [Triples("documents", iri(base, "document_id"), always, optional)]


def _mentions(base: str) -> list[Triples]:
    always: Always = [
        ("rdf:type", constant("kg:Mention")),
        ("kg:document", iri(base, "document_id")),
    ]
    optional = [
        ("kg:text", text("text")),
        ("kg:start", integer("start_char")),
        ("kg:end", integer("end_char")),
        ("kg:machineMade", flag("machine")),
        ("kg:tag", text("tag")),
        ("kg:concept", iri(PREFIXES["tag"], "concept")),
        ("kg:refersTo", iri(base, "entity_id")),
        ("kg:linkedTo", iri(PREFIXES["wd"], "wikidata")),
        ("kg:nil", flag("nil")),
        ("kg:edtf", word("date")),
        ("kg:attributes", text("attributes")),
    ]
    return [Triples("mentions", iri(base, "mention_id"), always, optional)]


def _entities(base: str, mcbd_url: str | None) -> list[Triples]:
    entity, wikidata = iri(base, "entity_id"), PREFIXES["wd"]
    same = "kind = 'person' OR entity_id IN (SELECT entity_id FROM decisions WHERE applied AND link = wikidata)"
    optional = [
        ("kg:concept", iri(PREFIXES["tag"], "concept")),
        ("kg:wikidata", iri(wikidata, "wikidata")),
        # A place or a body is linked to its modern successor, which is not the same thing unless a review says so.
        ("owl:sameAs", iri(wikidata, f"if({same}, wikidata, NULL)")),
        ("skos:closeMatch", iri(wikidata, f"if({same}, NULL, wikidata)")),
        ("kg:mcbd", integer("mcbd")),
        ("kg:nil", flag("link_state = 'nil'")),
        ("kg:birthYear", integer("birth_year")),
        ("kg:deathYear", integer("death_year")),
        ("kg:mentionedOnly", flag("mentioned_only")),
        ("kg:sector", text("sector")),
        ("kg:sectorBasis", word("sector_basis")),
    ]
    if mcbd_url:
        optional.append(("rdfs:seeAlso", iri("", f"replace({literal(mcbd_url)}, '{{id}}', mcbd::VARCHAR)")))
    every = "SELECT entity_id, name, name_key FROM records UNION SELECT entity_id, name, name_key FROM names"
    names = f"({every} WHERE document NOTNULL)"  # the gazetteer's names serve only to find a place
    where = [
        ("kg:province", text("province")),
        ("kg:country", text("country")),
        ("kg:latitude", typed("latitude", "xsd:double")),
        ("kg:longitude", typed("longitude", "xsd:double")),
        ("kg:precision", word("precision")),
        ("kg:pointFrom", text("point_from")),
    ]
    typed_names = "(SELECT DISTINCT entity_id, type, name FROM names WHERE is_byname(type) ORDER BY ALL)"
    return [
        Triples("entities", entity, [("rdf:type", term_for("kind", CLASSES)), ("rdfs:label", text("label"))], optional),
        Triples(
            f"(SELECT entity_id, name FROM {names} EXCEPT SELECT entity_id, label FROM entities ORDER BY ALL)",
            entity,
            [("skos:altLabel", text("name"))],
        ),
        # The folded keys let a query find a name in whichever characters it is typed.
        Triples(
            f"(SELECT entity_id, name_key FROM ({every}) EXCEPT SELECT entity_id, name FROM {names} ORDER BY ALL)",
            entity,
            [("skos:hiddenLabel", text("name_key"))],
        ),
        Triples("places", entity, [("kg:placeDecided", word("decided"))], where),
        Triples(typed_names, entity, [(term_for("type", NAME_TYPES), text("name"))]),
    ]


def _roles(base: str) -> Triples:
    always: Always = [("rdf:type", constant("org:Role")), ("rdfs:label", text("label"))]
    return Triples("roles", iri(base, "role_id"), always, [("skos:hiddenLabel", text("nullif(name_key, label)"))])


def _value(base: str, column: str) -> Term:
    if column.endswith("_id"):
        return iri(base, column)
    return flag(column) if ClaimRow.__annotations__.get(column) is bool else text(column)


def _claims(base: str, kind: ClaimKind) -> list[Triples]:
    always: Always = [
        *(("rdf:type", constant(name)) for name in kind.classes),
        (kind.subject.term, iri(base, "subject_id")),
        ("kg:holderBasis", word("holder_basis")),
        ("kg:document", iri(base, "document_id")),
        ("prov:wasDerivedFrom", iri(base, "mention_ids[1]")),
    ]
    optional = [
        ("kg:passage", text("passage")),
        *((term, _value(base, column)) for column, term in kind.terms.items()),
        (kind.object.term, iri(base, "object_id")),
        ("kg:place", iri(base, "place_id")),
        ("kg:dateText", text("date_text")),
        ("kg:dateBasis", word("date_basis")),
        *_YEARS,
        ("kg:startEarliest", day("start_earliest")),
        ("kg:startLatest", day("start_latest")),
        ("kg:endEarliest", day("end_earliest")),
        ("kg:endLatest", day("end_latest")),
        ("kg:row", integer("row")),
        ("kg:machineMade", flag("machine")),
        ("kg:attributes", text("attributes")),
    ]
    if kind.subkind:
        optional.append(("rdf:type", constant_if(kind.subkind.condition, kind.subkind.rdf_class)))
    claim = iri(base, "claim_id")
    repeats = f"(SELECT claim_id, unnest(mention_ids[2:]) AS mention_id FROM {kind.rows} WHERE len(mention_ids) > 1)"
    return [
        Triples(kind.rows, claim, always, optional),
        Triples(repeats, claim, [("prov:wasDerivedFrom", iri(base, "mention_id"))]),
    ]


def _posts(base: str) -> list[Triples]:
    """The posts that several claims share, and the pairs of statements that cannot both be right."""
    post = iri(base, "post_id")
    about = [("org:role", iri(base, "role_id")), ("kg:mainBody", iri(base, "main_body_id")), *_YEARS]
    dispute: Always = [
        ("rdf:type", constant("kg:Dispute")),
        ("kg:topic", word("topic")),
        ("kg:statement", iri(base, "id")),
        ("kg:otherStatement", iri(base, "other_id")),
    ]
    posts = "(SELECT DISTINCT * EXCLUDE (claim_id) FROM folds ORDER BY post_id)"
    return [
        Triples("folds", iri(base, "claim_id"), [("kg:post", post)]),
        Triples(posts, post, [("rdf:type", constant("kg:Post")), ("kg:foldedBecause", word("reason"))], about),
        Triples("disputes", iri(base, "'dispute-' || left(md5(id || topic || other_id), 16)"), dispute),
    ]


def _facts(base: str) -> list[Triples]:
    """Each fact is a plain triple, and once for every source a statement that says where it stands.

    What the gazetteer adds has no document, and is a statement of its own class.
    """
    subject, predicate = iri(base, "coalesce(subject_id, document_id)"), term_for("property", PROPERTIES)
    value = f"coalesce('<' || {literal(base)} || object_id || '>', {text('value').value})"
    always: Always = [
        ("rdf:subject", subject),
        ("rdf:predicate", predicate),
        ("rdf:object", Term("", value, "")),
        ("kg:basis", word("basis")),
    ]
    stated: Always = [("rdf:type", constant("kg:Fact")), *always, ("kg:document", iri(base, "document_id"))]
    inferred: Always = [("rdf:type", constant("kg:Inference")), *always]
    optional = [
        ("prov:wasDerivedFrom", iri(base, "mention_id")),
        ("kg:firstDay", day("first_day")),
        ("kg:lastDay", day("last_day")),
    ]
    distinct = f"(SELECT DISTINCT {subject.value} AS about, property, {value} AS said FROM facts ORDER BY ALL)"
    return [
        Triples(distinct, iri(base, "about"), [(predicate, Term("", "said", ""))]),
        Triples("(FROM facts WHERE document NOTNULL)", iri(base, "fact_id"), stated, optional),
        Triples("(FROM facts WHERE document ISNULL)", iri(base, "fact_id"), inferred),
    ]


def _variables(base: str) -> list[Triples]:
    """Each variable is a property. RDF/XML needs its IRI to end in a plain word, so other headers get a digest."""
    term = "'variable_' || if(regexp_full_match(name, '[A-Za-z0-9_]+'), lower(name), left(md5(lower(name)), 16))"
    declared = f"(SELECT {term} AS term, min(name) AS header FROM variable_owners GROUP BY 1 ORDER BY 1)"
    values = f"(SELECT DISTINCT owner_id, {term} AS term, value FROM variables WHERE value NOTNULL ORDER BY ALL)"
    return [
        Triples(declared, iri(base, "term"), [("rdf:type", constant("kg:Variable")), ("rdfs:label", text("header"))]),
        Triples(values, iri(base, "owner_id"), [(iri(base, "term"), text("value"))]),
    ]


def _links(base: str) -> list[Triples]:
    """Former ids, links that are only proposed, and what authorities say: about their item, not about our entity."""
    entity = iri(base, "entity_id")
    proposal: Always = [
        ("rdf:type", constant("kg:Proposal")),
        ("kg:proposedFor", entity),
        ("kg:authority", text("authority")),
        ("kg:rank", integer("rank")),
        ("kg:candidate", text("candidate")),
    ]
    described: Always = [
        ("rdf:type", constant("kg:AuthorityRecord")),
        ("kg:describes", entity),
        ("kg:authority", text("authority")),
    ]
    about = [
        ("kg:candidate", text("item")),
        ("kg:birthYearGiven", integer("birth_year")),
        ("kg:deathYearGiven", integer("death_year")),
        ("kg:latitude", typed("latitude", "xsd:double")),
        ("kg:longitude", typed("longitude", "xsd:double")),
    ]
    records = "(SELECT *, entity_id || '-' || left(md5(authority || item), 8) AS record FROM authority_records)"
    labels = f"(SELECT record, unnest(labels) AS said FROM {records})"
    others = f"(SELECT record, unnest(other_ids) AS said FROM {records})"
    in_language = Term("", "to_json(said[position(':' IN said) + 1:])::VARCHAR || '@' || split_part(said, ':', 1)", "")
    return [
        Triples("redirects", iri(base, "old_id"), [("dcterms:isReplacedBy", entity), ("owl:sameAs", entity)]),
        Triples(
            "proposals",
            iri(base, "entity_id || '-proposal-' || left(md5(authority), 8) || '-' || rank"),
            proposal,
            [("kg:evidence", text("evidence")), ("kg:score", typed("score", "xsd:double"))],
        ),
        Triples(records, iri(base, "record"), described, about),
        Triples(labels, iri(base, "record"), [("kg:nameGiven", in_language)]),
        Triples(others, iri(base, "record"), [("dcterms:identifier", text("said"))]),
    ]
