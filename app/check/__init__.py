"""Plays at random for a short while, and says what is wrong with a set-up."""
