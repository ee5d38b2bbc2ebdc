"""The processes of a training, and what travels between them."""
