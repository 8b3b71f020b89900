"""The formats of INCEpTION: XMI, CAS JSON, WebAnno TSV and whole projects, and what their layers mean."""
