"""From files into validated encounters."""
