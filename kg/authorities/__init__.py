"""`kg link`: reading Wikidata, MCBD and other authorities, and proposing their items for a graph's entities."""
