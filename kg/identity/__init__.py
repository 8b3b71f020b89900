"""Which records are one entity: merging, decisions and their review, and permanent ids."""
