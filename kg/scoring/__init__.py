"""Scores of one set of annotations against another, and checks against the guidelines."""
