"""Profiles, views, readings, rules, the engine and the run folder."""
