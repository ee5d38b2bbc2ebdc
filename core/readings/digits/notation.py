"""What a line of text means as a number, when nothing else could be meant."""

import math
import re
from typing import Literal, NamedTuple

from capture.errors import BadInput
from core.readings.reading import Question
from core.readings.spelling import spans_of

DecimalMark = Literal["ask", "point", "comma"]
Part = Literal["ask", "first", "second", "last", "ratio"]
Meaning = float | Question | None

UNKNOWN = "\ufffd"  # stands for a glyph that was not recognised

_NUMBER = re.compile(
    r"""
    (?P<sign> [-+] (?: [$€£¥] | \ (?=\d) )? )?
    (?P<figures> [1-9]\d{0,2} (?: \ \d{3} (?!\d) )+ (?: [.,]\d+ )? | \d+ (?: [.,:']\d+ )* )
    """,
    re.ASCII | re.VERBOSE,
)
# Letters that may be misread digits prove nothing about where a number begins or ends.
_WORD = r"(?=[A-Za-z]*[^\W\dOoIilSsBbZzDQgq])[A-Za-z]{2,}"
_CLEAR_BEFORE = re.compile(
    rf"""(?: ^ | [$€£¥#=×/(\[] | (?:^|\ )[xX] | {_WORD} (?: \.?\ | \ *: | (?<![OoIilSsBbZz]) )
        | [\d%)] \ ) \ *$""",
    re.VERBOSE,
)
_CLEAR_AFTER = re.compile(
    rf"\ *(?: $ | [%$€£¥×/()\]] | {_WORD} | x(?:\ |$) | \ [-+]?\d )", re.VERBOSE
)
_CLOCK = re.compile(r"(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)")
_TYPED = re.compile(r"[-+]?[$€£¥]?\d+(?:[.,:' ]\d+)*(?: ?%| ?/ ?\d+)?", re.ASCII)
_MOST_DIGITS = 15  # what a float holds exactly


class Notation(NamedTuple):
    after: str = ""
    decimal_mark: DecimalMark = "ask"
    part: Part = "ask"

    def meaning(self, text: str) -> Meaning:
        """The value, or what must be asked first; None if the text holds no clear number."""
        if self.after.strip():
            return self._after_label(text)
        numbers = list(_NUMBER.finditer(text))
        if not numbers or not all(map(_stands_clear, numbers)):
            return None
        if self.part == "ask" and len(numbers) > 1:
            return _which_part(text, numbers)
        return self._chosen(numbers)

    def _after_label(self, text: str) -> Meaning:
        if len(spans := spans_of(self.after, text)) != 1:
            return None
        field = re.split(r" +(?=[A-Za-z]{2})", text[spans[0][1] :].lstrip(" :="))[0]
        numbers = list(_NUMBER.finditer(field))
        if not numbers or field[: numbers[0].start()].strip("$€£¥#×x "):
            return None
        needed = numbers[:1] if self.part in ("ask", "first") else numbers
        return self._chosen(numbers) if all(map(_stands_clear, needed)) else None

    def _chosen(self, numbers: list[re.Match[str]]) -> Meaning:
        if self.part in ("ask", "first"):
            return self._value(numbers[0])
        if self.part == "last":
            return self._value(numbers[-1])
        if len(numbers) < 2:
            return None
        second = self._value(numbers[1])
        if self.part == "second" or not isinstance(second, float):
            return second
        first = self._value(numbers[0])
        if not isinstance(first, float):
            return first
        return first / second if second else None

    def _value(self, number: re.Match[str]) -> Meaning:
        figures = number["figures"]
        if sum(map(str.isdigit, figures)) > _MOST_DIGITS:
            return None
        size = _seconds(figures) if ":" in figures else self._amount(figures)
        if isinstance(size, float) and size and (number["sign"] or "").startswith("-"):
            return -size
        return size

    def _amount(self, figures: str) -> Meaning:
        point, comma = _with_decimal_mark(".", figures), _with_decimal_mark(",", figures)
        if self.decimal_mark != "ask":
            return point if self.decimal_mark == "point" else comma
        if re.fullmatch(r"[1-9]\d*[.,]\d{4,}", figures):
            return None  # more likely a number whose second separator was missed
        if point is None or comma is None or point == comma:
            return comma if point is None else point
        if "," in figures:
            return point  # games that show three decimals after a comma are too rare to ask about
        return Question(
            f"What does {figures} mean in this game?",
            {
                f"{comma:.0f}: the point separates thousands": {"decimal_mark": "comma"},
                f"Between {math.floor(point)} and {math.floor(point) + 1}: it has decimals": {
                    "decimal_mark": "point"
                },
            },
        )


def digits_in(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def checked(typed: str) -> str:
    """A number that the user typed, tidied."""
    tidy = " ".join(typed.replace("−", "-").split())
    if not _TYPED.fullmatch(tidy) or Notation(part="first").meaning(tidy) is None:
        raise BadInput(f"{typed!r} is not a number. Type it as the game shows it, such as 1,250.")
    return tidy


def _stands_clear(number: re.Match[str]) -> bool:
    before, after = number.string[: number.start()], number.string[number.end() :]
    if number["sign"] and before[-1:].isalnum():
        return False  # a hyphen on a word is no minus sign
    return bool(_CLEAR_BEFORE.search(before) and _CLEAR_AFTER.match(after))


def _with_decimal_mark(mark: str, figures: str) -> float | None:
    whole, has_mark, decimals = figures.partition(mark)
    if has_mark and not decimals.isdigit():
        return None
    if not re.fullmatch(r"\d+|(?!0\D)\d{1,3}(\D)\d{3}(\1\d{3})*", whole):
        return None
    return float(re.sub(r"\D", "", whole) + "." + decimals)


def _seconds(figures: str) -> float | None:
    if not (clock := _CLOCK.fullmatch(figures)):
        return None
    hours, minutes, seconds = clock.groups("0")
    return int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))


def _which_part(text: str, numbers: list[re.Match[str]]) -> Question:
    answers = {f"The first ({numbers[0][0]})": {"part": "first"}}
    if len(numbers) > 2:
        answers[f"The second ({numbers[1][0]})"] = {"part": "second"}
    answers[f"The last ({numbers[-1][0]})"] = {"part": "last"}
    if text[numbers[0].end() : numbers[1].start()].strip() in ("/", "("):
        answers[f"{numbers[0][0]} divided by {numbers[1][0]}"] = {"part": "ratio"}
    return Question(f"This box shows {' '.join(text.split())}. Which number counts?", answers)
