"""How a number gets from pixels to a value: ink, glyphs, characters, notation."""
