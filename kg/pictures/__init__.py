"""Figures for print, on matplotlib: networks, flows, timelines, maps and counts."""

ENDINGS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a7a12", "#6b7480"]
NO_VALUE = "#d0d4d9"
