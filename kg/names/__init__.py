"""Names as sources write them, and the keys on which they match."""
