"""Whether the numbers can be read."""

from collections.abc import Iterator

from app.check.evidence import Evidence, ReadingLog
from app.check.report import Finding, Level
from app.check.words import duration
from app.setup.checklist import Topic
from core.profile.model import Profile
from core.readings.number import NumberReading

_FEWEST_LOOKS = 30
_HARDLY_EVER = 0.9
_MORE_THAN_BLINKING = 0.7
_LONG_S = 5
_DRAW_AGAIN = "Draw its box around the digits alone, with room for them to grow."


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    rewarding = {profile.score, *(name for rule in profile.rewards for name in rule.readings())}
    ending = set(profile.game_over.readings() if profile.game_over else ()) - rewarding
    for name, log in evidence.readings.items():
        reading = profile.readings[name]
        topic = Topic.GAME_OVER if name in ending else Topic.REWARDS
        # A number that only tells of the end may well be absent throughout play.
        is_expected = name not in ending or log.sure_crop is not None
        is_lost = log.unsure_share >= _HARDLY_EVER and name in rewarding
        level = Level.PROBLEM if is_lost else Level.ADVICE
        # Where a number was ever read, that crop comes first: the others may show anything.
        warning = log.inspections[0].warning if log.inspections else ""
        if question := next((seen.question for seen in log.inspections if seen.question), None):
            headline = f"“{name}” needs an answer from you. {question.text}"
            fix = "Select its box and choose the answer. Until then, such numbers are not read."
            yield Finding("reading_question", level, headline, fix, topic, reading.box)
        elif isinstance(reading, NumberReading) and is_expected and (how_long := _unsure(log)):
            headline = f"The number “{name}” could not be read {how_long}."
            fix = f"{warning or _DRAW_AGAIN} Then type the true value wherever it shows a “?”."
            yield Finding("unsure_reading", level, headline, fix, topic, reading.box)
        elif warning:
            fix = "Select its box, where this warning shows until it is put right."
            yield Finding(
                "reading_warning", Level.ADVICE, f"“{name}”: {warning}", fix, topic, reading.box
            )


def _unsure(log: ReadingLog) -> str:
    if log.looks >= _FEWEST_LOOKS and log.unsure_share >= _MORE_THAN_BLINKING:
        return f"{log.unsure_share:.0%} of the time"
    return f"for {duration(log.longest_unsure_s)} on end" if log.longest_unsure_s >= _LONG_S else ""
