"""What a run's figures say, free of widgets."""
