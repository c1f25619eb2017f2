"""Lists of fighters, as GMs keep them in spreadsheets and JSON."""
