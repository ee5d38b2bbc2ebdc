"""The command line and the application's state."""
