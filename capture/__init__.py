"""Sources: where frames come from and controls go."""
