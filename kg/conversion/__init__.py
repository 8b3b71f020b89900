"""Writing documents in the formats that `formats` reads."""
