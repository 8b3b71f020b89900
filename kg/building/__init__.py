"""From sources to a graph file: the workers, the steps across documents, and the report."""
