"""What the Play tab does, free of widgets."""
