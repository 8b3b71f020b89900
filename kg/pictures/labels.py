"""Setting names beside points, so that they cover no point and no other name."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from kg.pictures.canvas import MUTED

NO_ROOM = "Names that found no room are left off."
_GAPS = (1.5, 8, 16, 26)  # points from the edge of a mark. All but the first need a line
_BETWEEN_NAMES = numpy.array([(-4, 0), (4, 0)])  # points, so that two names in a line do not read as one
_ANGLES = numpy.radians([0, 180, 35, -35, 145, -145, 90, -90, 15, -15, 65, -65, 115, -115])
_WAYS = numpy.column_stack([numpy.cos(_ANGLES), numpy.sin(_ANGLES)])


class Label(NamedTuple):
    mark: int  # the number of its point
    text: str
    may_stand_off: bool = True  # at the end of a line


def _inside(points: Any, low: Any, high: Any) -> Any:
    return ((points >= low) & (points <= high)).all(axis=-1)


class _Room:
    """What stands in the axes so far, in pixels."""

    def __init__(self, axes: Axes, centres: Any, radii: Any) -> None:
        self.frame, self.centres, self.radii = axes.bbox.get_points(), centres, radii
        self.names = numpy.empty((0, 2, 2))  # the lower left and upper right corner of each
        self.lines = numpy.empty((0, 2))  # points along the lines that lead to names

    def _to_marks(self, box: Any) -> Any:
        return numpy.hypot(*(self.centres.clip(*box) - self.centres).T) - self.radii

    def neighbours(self, box: Any, mark: int, reach: float) -> int:
        """How many other marks are so near that a name in this box might be taken for theirs."""
        return int((numpy.delete(self._to_marks(box), mark) < reach).sum())

    def is_free(self, box: Any, line: Any) -> bool:
        low, high = box
        return bool(
            _inside(box, *self.frame).all()
            and (self._to_marks(box) >= 0).all()
            and not ((self.names[:, 0] <= high) & (self.names[:, 1] >= low)).all(axis=1).any()
            and not _inside(self.lines, low, high).any()
            and not _inside(line[:, None], self.names[:, 0], self.names[:, 1]).any()
        )

    def spots(self, mark: int, gap: float, half: Any) -> Iterator[tuple[Any, Any]]:
        """Each free box at this distance from a mark, with the line that leads to it."""
        for way in _WAYS:
            start = self.centres[mark] + way * self.radii[mark]
            middle = start + way * gap + half * way / abs(way).max()
            box = numpy.array([middle - half, middle + half])
            if self.is_free(box, line := numpy.linspace(start, start + way * gap, 2 + int(gap) // 3)):
                yield box, line


def place(axes: Axes, points: Any, radii: Any, labels: Sequence[Label], ties: Any = ()) -> int:
    """The first labels choose first, each the nearest free spot. Returns how many found one.

    `radii` are in points. Among equally near spots, a label takes one that is clear of other marks, and then the one
    that covers least of the `ties`, which are pairs of points.
    """
    pixels, to_pixels, to_data = axes.figure.dpi / 72, axes.transData.transform, axes.transData.inverted().transform
    room = _Room(axes, to_pixels(points), numpy.asarray(radii) * pixels)
    ends = to_pixels(numpy.reshape(ties, (-1, 2)))
    along_ties = numpy.linspace(ends[::2], ends[1::2], 30).reshape(-1, 2)
    halo = [withStroke(linewidth=1.6, foreground="white")] if len(ends) else []
    for label in labels:
        text = axes.text(0, 0, label.text, size=7, ha="center", va="center", path_effects=halo)
        half = numpy.array(text.get_window_extent().size) / 2 + pixels / 2
        for gap in _GAPS if label.may_stand_off else _GAPS[:1]:
            if spots := list(room.spots(label.mark, gap * pixels, half)):
                box, line = min(
                    spots,
                    key=lambda spot: (
                        room.neighbours(spot[0], label.mark, 3 * pixels),
                        _inside(along_ties, *spot[0]).sum(),
                    ),
                )
                text.set_position(tuple(to_data(box.mean(axis=0))))
                room.names = numpy.concatenate([room.names, [box + pixels * _BETWEEN_NAMES]])
                if gap > _GAPS[0]:
                    room.lines = numpy.concatenate([room.lines, line])
                    axes.plot(*to_data(line[[0, -1]]).T, color=MUTED, linewidth=0.35, scalex=False, scaley=False)
                break
        else:
            text.remove()
    return len(room.names)
