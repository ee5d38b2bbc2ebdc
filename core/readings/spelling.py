"""Finds words in recognised text, whatever their case, spacing and look-alike letters."""

import unicodedata

_LOOKALIKES = str.maketrans("0Q1L|5862", "OOIIISBGZ")


def plain(text: str) -> str:
    """Letters and digits alone, with one spelling for those that a game's font draws alike."""
    return "".join(map(_plain_character, text))


def end_of(label: str, text: str) -> int | None:
    """Where the label ends, if just one word of the text is that label."""
    wanted = plain(label)
    if not wanted:
        sign = label.strip()
        return text.index(sign) + len(sign) if text.count(sign) == 1 else None
    places = [place for place, character in enumerate(text) for _ in _plain_character(character)]
    letters = plain(text)
    ends = []
    for start in range(len(letters)):
        if letters.startswith(wanted, start):
            first, end = places[start], places[start + len(wanted) - 1] + 1
            if not text[first - 1 : first].isalpha() and not text[end : end + 1].isalpha():
                ends.append(end)
    return ends[0] if len(ends) == 1 else None


def _plain_character(character: str) -> str:
    unaccented = unicodedata.normalize("NFKD", character).upper().translate(_LOOKALIKES)
    return "".join(filter(str.isalnum, unaccented))
