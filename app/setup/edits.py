"""Changes deep inside a profile."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from capture.crops import Pixels, size_of
from capture.settings import Settings
from core.profile.actions import OfKeys
from core.profile.lanes import Lane
from core.profile.model import Profile
from core.profile.rules import ActionReward, Check, Condition, Group, Situation
from core.profile.training import for_algorithm
from core.profile.variants import SHARED, changes_between
from core.readings import AnyReading
from core.readings.colour import BarReading
from core.readings.motion import MotionReading
from core.readings.palette import PaletteReading
from core.readings.places import PlaceReading
from core.readings.screen import ScreenReading
from core.readings.text import TextReading

Path = Sequence[str | int]
_Node = TypeVar("_Node")

# Halfway between a blank and the picture itself, which leaves room for sprites that stray in.
GOOD_MATCH = 0.5
_EMPTY_BAR = 0.02
_FROZEN_MS = 2000


def at(node: Any, path: Path) -> Any:
    for key in path:
        node = getattr(node, str(key)) if isinstance(node, Settings) else node[key]
    return node


def replaced(node: _Node, path: Path, value: object) -> _Node:
    """A validated copy."""
    return cast(_Node, _replaced(node, path, value))


def _replaced(node: Any, path: Path, value: object) -> object:
    if not path:
        return value
    key, inner = path[0], _replaced(at(node, path[:1]), path[1:], value)
    if isinstance(node, Settings):
        return node.changed(**{str(key): inner})
    if isinstance(node, dict):
        return node | {key: inner}
    return tuple(inner if index == key else item for index, item in enumerate(node))


def appended(node: _Node, path: Path, *items: object) -> _Node:
    return replaced(node, path, (*at(node, path), *items))


def removed(node: _Node, path: Path) -> _Node:
    """`path` leads to an item of a list."""
    items = at(node, path[:-1])
    return replaced(node, path[:-1], [item for i, item in enumerate(items) if i != path[-1]])


def rewritten(data: Any, rewrite: Callable[[dict[str, Any]], dict[str, Any]]) -> Any:
    """Dumped settings, with every table at any depth passed through `rewrite`."""
    if isinstance(data, tuple):
        return tuple(rewritten(item, rewrite) for item in data)
    if isinstance(data, dict):
        return rewrite({key: rewritten(value, rewrite) for key, value in data.items()})
    return data


def with_variant(whole: Profile, name: str, variant: Profile) -> Profile:
    """Changes to what all variants share go to the profile itself."""
    variant = variant.variant(None)
    main = whole.changed(**{setting: getattr(variant, setting) for setting in SHARED})
    changes = changes_between(main.as_data(), variant.as_data())
    return main.changed(variants=whole.variants | {name: changes})


def throughout(
    whole: Profile, change: Callable[[Profile], Profile], *, unless_own: str = ""
) -> Profile:
    """Makes the change in each variant too, but for those with their own `unless_own`."""
    main = change(whole.variant(None))
    variants = {}
    for name, changes in whole.variants.items():
        variant = whole.variant(name) if unless_own in changes else change(whole.variant(name))
        variants[name] = changes_between(main.as_data(), variant.as_data())
    return main.changed(variants=variants)


def sized(profile: Profile, picture: Pixels | None) -> Profile:
    """The first box or click fixes the size that all are measured in."""
    return (
        profile if profile.is_placed or picture is None else profile.changed(size=size_of(picture))
    )


def without_action(profile: Profile, index: int) -> Profile:
    """Its rewards go too, and the others stay with their own actions."""
    if profile.variants:
        return throughout(profile, lambda one: without_action(one, index), unless_own="actions")
    rewards = [
        rule.changed(action=rule.action - 1)
        if isinstance(rule, ActionReward) and rule.action > index
        else rule
        for rule in profile.rewards
        if not (isinstance(rule, ActionReward) and rule.action == index + 1)
    ]
    return profile.changed(actions=removed(profile.actions, [index]), rewards=rewards)


def with_group(profile: Profile, index: int, group: int) -> Profile:
    """There is one pointer, so the actions that move it change group together."""
    moves_pointer = [not isinstance(action, OfKeys) for action in profile.actions]
    actions = [
        action.changed(group=group)
        if other == index or (moves_pointer[other] and moves_pointer[index])
        else action
        for other, action in enumerate(profile.actions)
    ]
    return profile.changed(actions=actions)


def with_manner(profile: Profile, index: int, manner: str) -> Profile:
    """Hold, tap, press or release."""
    kept = profile.actions[index].model_dump(include={"keys", "group"})
    new = {"kind": manner} if manner in ("press", "release") else {"tap": manner == "tap"}
    return replaced(profile, ["actions", index], kept | new)


def with_lane(profile: Profile, right: int, down: int) -> Profile:
    """With the first, the views go into each lane, for the user to correct."""
    boxes = dict(profile.boxes)
    if not any(box.in_lanes for box in boxes.values()):
        viewed = {view.box for view in profile.views.values()}
        boxes |= {
            name: boxes[name].changed(in_lanes=True) for name in viewed if not boxes[name].follows
        }
    return profile.changed(boxes=boxes, lanes=(*profile.lanes, Lane(right=right, down=down)))


def with_situation(profile: Profile) -> Profile:
    """Only A3C has a network for each, so it becomes the algorithm."""
    new = Situation(name=f"Situation {len(profile.situations) + 1}", when=newest_check(profile))
    added = with_algorithm(profile, "a3c").changed(situations=(*profile.situations, new))
    # Variants with an algorithm of their own keep it, and so can have no situation.
    others = [name for name in added.variants if added.variant(name).training.kind != "a3c"]
    without: dict[str, Any] = {name: added.variants[name] | {"situations": []} for name in others}
    return added.changed(variants=added.variants | without)


def with_algorithm(profile: Profile, kind: str) -> Profile:
    def switch(one: Profile) -> Profile:
        return one.changed(training=for_algorithm(one.training, kind))

    return throughout(profile, switch, unless_own="training")


def moved_earlier(node: _Node, path: Path) -> _Node:
    """`path` leads to an item of a list."""
    items, index = list(at(node, path[:-1])), int(path[-1])
    items.insert(index - 1, items.pop(index))
    return replaced(node, path[:-1], items)


def likely_check(name: str, reading: AnyReading) -> Check:
    """The condition that such a reading is most often made for."""
    match reading:
        case MotionReading():
            return Check(kind="below", reading=name, value=1, for_ms=_FROZEN_MS)
        case PaletteReading() | PlaceReading():
            return Check(kind="above", reading=name, value=0)
        case BarReading():
            return Check(kind="below", reading=name, value=_EMPTY_BAR)
        case ScreenReading():
            return Check(kind="above", reading=name, value=reading.suggested_threshold())
    if reading.is_share or isinstance(reading, TextReading):
        return Check(kind="above", reading=name, value=GOOD_MATCH)
    return Check(kind="below", reading=name, value=1)


def newest_check(profile: Profile) -> Check:
    return likely_check(*next(reversed(profile.readings.items())))


def likely_gate(profile: Profile) -> Condition:
    """What shows at the end of a game is no sign of play."""
    check = newest_check(profile)
    if profile.game_over and check.reading in profile.game_over.readings():
        return Group(kind="not", of=(profile.game_over,))
    return check


def likely_loss_of_life(profile: Profile) -> Check:
    """Lives are most often boxed last, apart from the score and the game's end."""
    taken = {profile.score, *(profile.game_over.readings() if profile.game_over else ())}
    names = [name for name in profile.readings if name not in taken] or [*profile.readings]
    return Check(kind="fell", reading=names[-1])


def with_screen(profile: Profile, name: str, screen: ScreenReading) -> Profile:
    """Thresholds that the user left as suggested follow the new examples."""
    before = likely_check(name, profile.readings[name]).value
    suggested = screen.suggested_threshold()

    def follow(table: dict[str, Any]) -> dict[str, Any]:
        as_suggested = (table.get("reading"), table.get("value")) == (name, before)
        return table | {"value": suggested} if as_suggested else table

    return Profile(**rewritten(replaced(profile, ["readings", name], screen).model_dump(), follow))


def threshold_of(profile: Profile, reading: str) -> float | None:
    """What the first rule that compares this reading compares it with."""
    found: list[float] = []

    def note(table: dict[str, Any]) -> dict[str, Any]:
        if table.get("reading") == reading and table.get("kind") in ("above", "below"):
            found.append(table["value"])
        return table

    rewritten(profile.model_dump(exclude={"readings", "variants"}), note)
    return next(iter(found), None)
