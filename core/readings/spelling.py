"""Finds words in recognised text, whatever their case, spacing and look-alike letters."""

import re
import unicodedata

_LOOKALIKES = str.maketrans("0Q1L|5862", "OOIIISBGZ")
# Blocky fonts leave these a pixel apart, so a long phrase may have a few of them swapped.
_CONFUSABLE = ("MHNW", "UVY", "ODU", "ARH", "GC", "EF", "KX")
_LETTERS_PER_SLIP = 4


def plain(text: str) -> str:
    """Letters and digits alone, with one spelling for those that a game's font draws alike."""
    return "".join(map(_plain_character, text))


def appears_in(phrase: str, text: str) -> bool:
    wanted, letters = plain(phrase), plain(text)
    for start in range(len(letters) - len(wanted) + 1):
        slips = [{a, b} for a, b in zip(wanted, letters[start:], strict=False) if a != b]
        if len(slips) <= (len(wanted) - 1) // _LETTERS_PER_SLIP and all(
            any(slip <= set(group) for group in _CONFUSABLE) for slip in slips
        ):
            return True
    return False


def spans_of(label: str, text: str) -> list[tuple[int, int]]:
    """Where the label begins and ends, each time that it stands as a word of its own."""
    wanted = plain(label)
    if not wanted:
        return [sign.span() for sign in re.finditer(re.escape(label.strip()), text)]
    places = [place for place, character in enumerate(text) for _ in _plain_character(character)]
    letters = plain(text)
    spans = []
    for start in range(len(letters)):
        if letters.startswith(wanted, start):
            first, end = places[start], places[start + len(wanted) - 1] + 1
            if not text[first - 1 : first].isalpha() and not text[end : end + 1].isalpha():
                spans.append((first, end))
    return spans


def _plain_character(character: str) -> str:
    unaccented = unicodedata.normalize("NFKD", character).upper().translate(_LOOKALIKES)
    return "".join(filter(str.isalnum, unaccented))
