"""Tables in CSV, TSV and xlsx: their cells, their headers, and a module for each sort of table."""
