"""What annotators mark: documents, spans, links, tags and ids."""
