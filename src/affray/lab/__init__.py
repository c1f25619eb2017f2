"""The balance lab: tools that ask for the odds of many encounters, and say what they mean."""
