"""`kg serve`."""
