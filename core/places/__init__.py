"""Games as maps: tiles told apart by their pictures, and the trail that the player leaves."""
