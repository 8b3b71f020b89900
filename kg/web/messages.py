"""Error messages as a visitor may read them."""

import os
from pathlib import Path


def without_folder(message: str, graph: Path) -> str:
    """The files that a server reads lie beside its graph, and where that is concerns no visitor."""
    folders = {str(folder) for folder in (graph.absolute().parent, graph.parent.resolve()) if folder.name}
    for folder in sorted(folders, key=len, reverse=True):
        message = message.replace(folder + os.sep, "").replace(folder, "the graph's folder")
    return message
