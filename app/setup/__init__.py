"""Setting up a game, free of widgets."""
