"""Patterns for the tokens of SPARQL that may hold anything that looks like syntax. They need the flag `re.S`."""

COMMENT = r"\#[^\n\r]*"
IRI = r"""<[^<>"{}|^`\\\x00-\x20]*>"""
# The long quotes come first, or they would be read as an empty string.
STRING = "|".join(
    [
        *(rf"{quote * 3}(?:\\.|[^\\])*?{quote * 3}" for quote in "'\""),
        *(rf"{quote}(?:\\.|[^\\{quote}])*{quote}" for quote in "'\""),
    ]
)
