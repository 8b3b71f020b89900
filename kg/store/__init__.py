"""The DuckDB file: its tables and kinds of claim, how it is opened, and how earlier formats are migrated."""
