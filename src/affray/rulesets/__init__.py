"""The built-in combat systems. They are found by entry point, like any other."""
