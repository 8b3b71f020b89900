"""The read side of a graph. Each question is answered here once, for the command line, Python, networks and pages."""
