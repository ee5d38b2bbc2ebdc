"""A page for a game's maker, about how an agent fares in their game."""
