"""One document in; its mentions, records, tenures, degrees and other facts out."""
