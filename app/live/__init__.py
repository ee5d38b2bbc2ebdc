"""The process that owns a game on the window's behalf."""
