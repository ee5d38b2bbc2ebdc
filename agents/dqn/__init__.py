"""Deep Q-learning, as in Ape-X."""
