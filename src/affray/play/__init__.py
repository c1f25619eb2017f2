"""A game in progress, as each seat plays and sees it. Every front end calls this layer."""
