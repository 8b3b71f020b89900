"""Checking annotations against the guidelines, for the people who run a campaign."""
