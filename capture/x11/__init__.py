"""Windows, grabbing and input on X11."""
