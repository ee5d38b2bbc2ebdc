"""How words are found in a box that mostly shows moving play."""
