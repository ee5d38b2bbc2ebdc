"""One training: a folder with its profile, settings, metrics and agents."""
