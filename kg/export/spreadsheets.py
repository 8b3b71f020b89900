"""Text that is safe to open in a spreadsheet."""


def inert(value: object) -> object:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front.

    >>> inert("=1+1"), inert("王"), inert(-1)
    ("'=1+1", '王', -1)
    """
    risky = isinstance(value, str) and value.lstrip(" \u3000").startswith(tuple("=+-@\t\r\n＝＋－＠"))
    return f"'{value}" if risky else value
