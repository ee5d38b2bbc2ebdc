"""Applying a profile's rules. Verdicts depend on the sequence of readings and moves alone."""
