"""Lists of fighters from spreadsheets."""
