"""A Frictionless Data Package to deposit in an archive. Its files lie side by side, since Zenodo keeps no folders."""

from kg.export.deposit.package import write

__all__ = ["write"]
