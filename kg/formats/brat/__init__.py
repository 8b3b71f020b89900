"""brat standoff: a text in a .txt file, and its annotations in a .ann file beside it."""
