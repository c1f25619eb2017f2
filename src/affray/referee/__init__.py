"""Fights as people play them: in plain Python, with every die shown and every result explained."""
