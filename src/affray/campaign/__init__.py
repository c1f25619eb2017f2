"""One SQLite file: a party, its purse and house rules, saved encounters, and every fight."""
