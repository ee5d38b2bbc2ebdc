"""Everything the user set up for one game."""
