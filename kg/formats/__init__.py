"""Files in, `Document`s out. Nothing outside this package knows what a file looked like."""
