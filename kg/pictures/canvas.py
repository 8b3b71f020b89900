"""A figure that shows in Jupyter, saves safely, and has fonts for its labels."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import matplotlib
from matplotlib import font_manager
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from kg.pictures import ENDINGS
from kg.problems import KgError
from kg.saving import PathLike, as_path
from kg.store.overwriting import replacing

INK, MUTED, PALE = "#1a1a1a", "#666666", "#dddddd"
TYPE_SIZE = 7.5  # points
_SCREEN_DPI, _PRINT_DPI = 120, 300
_SETTINGS: Any = {
    "font.size": TYPE_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a dollar sign is a dollar sign
    "text.hinting": "no_hinting",  # text has one width at every resolution
    "hatch.linewidth": 0.4,
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
    "svg.hashsalt": "histkg",  # no random ids
}
_PREFERRED = ("Noto Sans CJK", "Source Han Sans", "PingFang", "Microsoft JhengHei", "Microsoft YaHei", "WenQuanYi")
_LONGEST_LABEL = 44


class MissingFont(UserWarning):
    """No installed font has some character of a label."""


class Picture(Figure):
    """A matplotlib figure."""

    redraw: Callable[..., Picture]  # the call that drew it, with the options that it was given

    def draw(self, renderer: RendererBase) -> None:
        """Text keeps the width with which it was laid out, however the figure is shown or saved."""
        with _settings():
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        with io.BytesIO() as image:
            self.savefig(image, format="png")
            return image.getvalue()

    def save(self, out: PathLike, **options: Any) -> Path:
        """Write .png, .svg or .pdf. With `title`, `color`, `greyscale` or `size`, it is first drawn again with them."""
        if (path := as_path(out)).suffix.lower() not in ENDINGS:
            raise KgError(f"A picture cannot be written as {path.name}. End the name in {', '.join(ENDINGS)}.")
        figure = self.redraw(**options) if options else self
        # With no date, the same picture gives the same bytes.
        undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(path.suffix.lower())
        with replacing(path) as written, _settings():
            figure.savefig(written, dpi=_PRINT_DPI, metadata=undated)
        return path


@contextmanager
def _settings() -> Iterator[None]:
    """For drawing and for saving. matplotlib warns for each missing character, and the user has been told once."""
    with warnings.catch_warnings(), matplotlib.rc_context(_SETTINGS):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@cache
def _fonts() -> list[font_manager.FontEntry]:
    """matplotlib's list goes stale when a font is installed, so the system is asked too."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    usable = (font for font in manager.ttflist if "last" not in font.name.lower() and Path(font.fname).exists())
    return sorted(
        {font.name: font for font in usable}.values(),
        key=lambda font: (
            font.name != "DejaVu Sans",
            not font.name.startswith(_PREFERRED),
            "Sans" not in font.name,
            font.name,
        ),
    )


def _families(labels: Iterable[str]) -> list[str]:
    missing, families = {character for label in labels for character in label if character.isprintable()} | {*"a…"}, []
    for font in _fonts():
        face = FT2Font(font.fname)
        if found := {character for character in missing if face.get_char_index(ord(character))}:
            families.append(font.name)
            if not (missing := missing - found):
                return families
    rare = all(ord(character) > 0xFFFF for character in missing)
    warnings.warn(
        f"No installed font has {''.join(sorted(missing)[:8])}, so some labels will show boxes. Install "
        + (
            "Hanazono Mincho (on Debian or Ubuntu: apt install fonts-hanazono)."
            if rare
            else "Noto Sans CJK (on Debian or Ubuntu: apt install fonts-noto-cjk), and start Python again."
        ),
        MissingFont,
        stacklevel=6,
    )
    return families


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def elided(line: str, most: int) -> str:
    """At most so many characters. The middle goes, since the units of one body differ only at the end.

    >>> elided("Ministry of Foreign Affairs, Consulate in Kobe", 26)
    'Ministry of F…late in Kobe'
    """
    return line if len(line) <= most else f"{line[: most // 2].rstrip()}…{line[len(line) - (most - 1) // 2 :].lstrip()}"


def short(label: str) -> str:
    """One printable line."""
    line = printable(label)
    widths = accumulate(2 if east_asian_width(character) in "WF" else 1 for character in line)
    return elided(line, sum(width <= _LONGEST_LABEL for width in widths))


@contextmanager
def picture(width: float, height: float, texts: Iterable[str]) -> Iterator[Picture]:
    """Draw inside this, so that text gets fonts with the characters of `texts`."""
    with matplotlib.rc_context({"font.family": _families(texts)}), _settings():
        figure = Picture((width, height), _SCREEN_DPI)
        figure.set_layout_engine("none")
        FigureCanvasAgg(figure)
        yield figure
