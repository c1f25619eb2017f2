"""The Discord bot. Like any front end, it only parses, calls and shows."""
