"""A figure that shows in Jupyter, saves safely, and has fonts for its labels."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from kg.pictures import ENDINGS
from kg.problems import KgError
from kg.saving import PathLike
from kg.store.overwriting import replacing

INK, MUTED = "#22272e", "#6b7480"
_PREFERRED = ("Noto Sans CJK", "Source Han Sans", "PingFang", "Microsoft JhengHei", "Microsoft YaHei", "WenQuanYi")
_LONGEST_LABEL = 44


class MissingFont(UserWarning):
    """No installed font has some character of a label."""


class Picture(Figure):
    """A matplotlib figure."""

    def _repr_png_(self) -> bytes:
        with io.BytesIO() as image, _quiet():
            self.savefig(image, format="png", dpi=100)
            return image.getvalue()

    def save(self, out: PathLike) -> Path:
        """Write .png, .svg or .pdf."""
        if (path := Path(out)).suffix.lower() not in ENDINGS:
            raise KgError(f"A picture cannot be written as {path.name}. End the name in {', '.join(ENDINGS)}.")
        # With no date and no random ids, the same picture gives the same bytes.
        undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(path.suffix.lower())
        with replacing(path) as written, _quiet(), matplotlib.rc_context({"svg.hashsalt": "histkg"}):
            self.savefig(written, dpi=200, metadata=undated)
        return path


@contextmanager
def _quiet() -> Iterator[None]:
    """matplotlib warns for each missing character, and the user has been told once."""
    with warnings.catch_warnings():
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
    missing, families = {character for label in labels for character in label} | {"a"}, []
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


def short(label: str) -> str:
    """One printable line."""
    line = "".join(character if character.isprintable() else " " for character in label)
    most = _LONGEST_LABEL if line.isascii() else _LONGEST_LABEL // 2
    return line if len(line) <= most else line[: most - 1] + "…"


@contextmanager
def picture(width: float, height: float, labels: Iterable[str]) -> Iterator[Picture]:
    """Draw inside this, so that text gets the fonts and is never read as mathematics."""
    families = _families(map(short, labels))
    with matplotlib.rc_context({"font.family": families, "font.size": 10, "text.parse_math": False}), _quiet():
        yield Picture((width, height), layout="constrained")
