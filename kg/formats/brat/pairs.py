"""Which .txt file goes with which .ann file."""

import os
import re
from collections.abc import Sequence

from kg.formats.files import File

_HALF = re.compile(r"(.+?)(?:(?:\.txt)?(\.ann)|\.txt)", re.I | re.S)
_CONFIGURATION = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")


def split(listing: Sequence[File]) -> tuple[list[tuple[File, File]], list[File]]:
    """Each file of annotations with its text, and the files that are neither, nor brat's own settings."""
    annotations, texts = {}, {}
    if any((file.path, *file.members)[-1][-4:].lower() == ".ann" for file in listing):
        for file in listing:
            *zips, path = file.path, *file.members
            if (half := _HALF.fullmatch(path)) and not file.steps[-1].startswith("."):
                if half[2]:
                    annotations[file] = (*zips, half[1])
                else:
                    texts[(*zips, half[1])] = file
    pairs = [(file, texts[key]) for file, key in annotations.items() if key in texts]
    if not pairs:
        return [], list(listing)
    taken = {file for pair in pairs for file in pair}
    return pairs, [file for file in listing if file not in taken and file.steps[-1] not in _CONFIGURATION]


def with_partner(file: File) -> list[File]:
    """A file that was named alone, and the other half of its pair if that lies beside it."""
    name = os.path.basename(file.path)
    if not (half := _HALF.fullmatch(name)):
        return [file]
    for ending in (".txt", ".TXT") if half[2] else (".ann", ".txt.ann", ".ANN"):
        if os.path.isfile(path := file.path.removesuffix(name) + half[1] + ending):
            label = file.label and file.label.removesuffix(name) + half[1] + ending
            return [file, File(path, os.path.getsize(path), label=label)]
    return [file]
