"""What the user may choose of any figure: its title, greyscale and its size."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from kg.pictures import ENDINGS
from kg.problems import KgError

# In inches. By default a figure is as wide as the text of a printed page, and no higher.
PAGE_WIDTH, PAGE_HEIGHT = 6.5, 9.0
_SIDES = (3, 40)


class Styled(TypedDict, total=False):
    title: str | None  # "" for none
    greyscale: bool
    size: str | Sequence[float] | None  # "6.5x8", "15x20cm", or a pair of inches


class Style(NamedTuple):
    title: str
    greyscale: bool
    width: float
    height: float | None  # with none, the figure takes the height that it needs


def _inches(size: str | Sequence[float]) -> tuple[float, float]:
    """
    >>> _inches("6x8"), _inches("12.7 x 25.4 cm"), _inches((5, 4))
    ((6.0, 8.0), (5.0, 10.0), (5.0, 4.0))
    """
    is_pair = isinstance(size, Sequence) and not isinstance(size, str)
    written = ("x".join(map(str, size)) if is_pair else str(size)).strip().lower().replace("×", "x")
    try:
        sides = written.removesuffix("cm").removesuffix("in").split("x")
        width, height = (float(side) / (2.54 if "cm" in written else 1) for side in sides)
    except ValueError:
        width = height = 0
    if not all(_SIDES[0] <= side <= _SIDES[1] for side in (width, height)):
        raise KgError(
            f"“{size}” is no size. Give each side from {_SIDES[0]} to {_SIDES[1]} inches, as in 6x8 or 15x20cm."
        )
    return width, height


def style_of(
    usual_title: str, *, title: str | None = None, greyscale: bool = False, size: str | Sequence[float] | None = None
) -> Style:
    width, height = (PAGE_WIDTH, None) if size is None else _inches(size)
    return Style(usual_title if title is None else str(title), greyscale, width, height)


def is_picture(out: Path | None, options: Mapping[str, object]) -> bool:
    """Whether `out` names a picture. If it does not, options for a picture are refused, since they would do nothing."""
    if out and out.suffix.lower() in ENDINGS:
        return True
    if unknown := options.keys() - {"color", *Styled.__annotations__}:
        raise KgError(f"There is no option {' or '.join(sorted(unknown))}.")
    if given := [name for name, value in options.items() if value not in (None, False)]:
        raise KgError(f"Only a picture takes {' or '.join(given)}. Give an output that ends in {', '.join(ENDINGS)}.")
    return False
