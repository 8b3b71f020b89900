"""Telling a fault of the store from a fault of the query, for both of which pyoxigraph raises the same errors."""


def is_damage(error: Exception) -> bool:
    """
    >>> is_damage(RuntimeError("Corruption: block checksum mismatch")), is_damage(ConnectionRefusedError())
    (True, False)
    """
    return isinstance(error, FileNotFoundError) or any(sign in str(error) for sign in ("Corruption", "IO error"))
