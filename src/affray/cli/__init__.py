"""The command line. It parses, calls and shows, and imports what a command needs only when it runs."""
