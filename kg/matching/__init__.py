"""Who may be who: suggestions within a graph, and links to authorities."""
