"""SPARQL: the ready-made queries, and the store that answers them."""
