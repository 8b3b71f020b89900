"""Knowing the answers that we saved. They can have any columns, so a list in their folder holds their digests."""

import json
from hashlib import blake2b
from pathlib import Path

from kg.formats.files import File

LIST = ".kg-answers.json"


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=16).hexdigest()


def listed(folder: Path) -> dict[str, str]:
    """Without the list, every file counts as the user's."""
    try:
        return dict(json.loads((folder / LIST).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def is_answer(file: File) -> bool:
    """One that has been changed since is the user's own work."""
    digests = listed(Path(file.path).parent).values()
    return bool(digests) and digest(file.read()) in digests
