"""Which records, across documents, are one entity."""
