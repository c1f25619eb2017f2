"""Pieces of a fight that more than one page shows, as nodes for a Live element."""
