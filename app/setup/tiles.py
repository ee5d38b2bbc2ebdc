"""Edits to a box of tiles: its kinds, and the views and readings that are made of them."""

from collections.abc import Callable
from typing import Any

from app.setup.boxes import unused_name, with_part, without_parts
from app.setup.edits import replaced, throughout
from capture.crops import Pixels
from capture.errors import BadInput
from core.pictures import embedded
from core.profile.model import Profile
from core.profile.rules import ChangeReward
from core.profile.tiles import OTHER, Tiles
from core.profile.views import View
from core.readings.places import PlaceReading, TilesReading, TrailReading

_NEAR_CELLS = 9
_FAR_CELLS, _FAR_TILES_PER_CELL = 13, 4
_LARGEST_WHOLE_VIEW = 64
_NOVELTY = 0.1


def tiles_of(profile: Profile, box: str) -> Tiles:
    tiles = profile.boxes[box].tiles
    assert tiles
    return tiles


def with_kind(profile: Profile, box: str, picture: Pixels) -> Profile:
    """The views that show every kind show this one too."""
    tiles = tiles_of(profile, box)
    name = next(n for n in (f"Tile {i}" for i in range(1, 99)) if n not in tiles.kinds)
    shown = set(_ground_kinds(tiles))
    views = {
        key: view.changed(tiles=(*view.tiles, name))
        for key, view in profile.views.items()
        if view.box == box and shown <= set(view.tiles)
    }
    kinds = tiles.kinds | {name: (embedded(picture),)}
    grown = replaced(profile, ["boxes", box, "tiles", "kinds"], kinds)
    return grown.changed(views=grown.views | views)


def rename_kind(profile: Profile, box: str, old: str, new: str) -> Profile:
    """Two kinds with one name become one kind, with the pictures of both."""

    def renamed(name: str | None) -> Any:
        return new if name == old else name

    def rename(one: Profile) -> Profile:
        tiles, kinds = tiles_of(one, box), dict[str, tuple[str, ...]]()
        for name, pictures in tiles.kinds.items():
            kinds[renamed(name)] = kinds.get(renamed(name), ()) + pictures
        tiles = tiles.changed(kinds=kinds, player=renamed(tiles.player))
        return one.changed(
            boxes=one.boxes | {box: one.boxes[box].changed(tiles=tiles)},
            views=one.views
            | {
                name: view.changed(tiles=tuple(dict.fromkeys(map(renamed, view.tiles))))
                for name, view in _views(one, box).items()
            },
            readings=one.readings
            | {name: r.changed(tile=renamed(r.tile)) for name, r in _readings(one, box).items()},
        )

    return _wherever(profile, box, old, rename)


def without_kind(profile: Profile, box: str, kind: str) -> Profile:
    """Its readings go too, and whatever needs the player if it was that."""

    def remove(one: Profile) -> Profile:
        if tiles_of(one, box).player == kind:
            one = with_player(one, box, None)
        views = _views(one, box)
        unused = [name for name, view in views.items() if view.tiles == (kind,)]
        one = without_parts(
            one, *unused, *(n for n, r in _readings(one, box).items() if r.tile == kind)
        )
        for name, view in _views(one, box).items():
            one = with_part(one, name, view.changed(tiles=[k for k in view.tiles if k != kind]))
        kinds = {name: kept for name, kept in tiles_of(one, box).kinds.items() if name != kind}
        return replaced(one, ["boxes", box, "tiles", "kinds"], kinds)

    return _wherever(profile, box, kind, remove)


def without_part(profile: Profile, name: str) -> Profile:
    return throughout(profile, lambda one: without_parts(one, name))


def with_player(profile: Profile, box: str, kind: str | None) -> Profile:
    def without_player(one: Profile) -> Profile:
        needy = (name for name, reading in _readings(one, box).items() if reading.needs_player)
        one = without_parts(one, *needy)
        for name, view in _views(one, box).items():
            one = with_part(one, name, view.changed(trail=False))
        return replaced(one, path, None)

    path, old = ["boxes", box, "tiles", "player"], tiles_of(profile, box).player
    return (
        replaced(profile, path, kind)
        if kind
        else _wherever(profile, box, old or "", without_player)
    )


def with_shown(profile: Profile, view: str, kind: str, shown: bool) -> Profile:
    old = profile.views[view]
    names = tiles_of(profile, old.box).names
    if not (kinds := [name for name in names if (shown if name == kind else name in old.tiles)]):
        raise BadInput("A cell view shows at least one kind of tile.")
    return with_part(profile, view, old.changed(tiles=kinds))


def with_cell_view(profile: Profile, box: str) -> Profile:
    """With a player, the first view is a near one, and the next sees far."""
    tiles = tiles_of(profile, box)
    view = View(box=box, stack=1, tiles=_ground_kinds(tiles), trail=tiles.player is not None)
    if tiles.player is None:
        side = -(-max(tiles.columns, tiles.rows) // _LARGEST_WHOLE_VIEW)
        width, height = -(-tiles.columns // side), -(-tiles.rows // side)
        name, view = "Cells", view.changed(width=width, height=height, tiles_per_cell=side)
    elif not _views(profile, box):
        name, view = "Near", view.changed(width=_NEAR_CELLS, height=_NEAR_CELLS)
    else:
        # No more than is needed to see across the whole box.
        width, height = (
            min(2 * length // _FAR_TILES_PER_CELL | 1, _FAR_CELLS)
            for length in (tiles.columns, tiles.rows)
        )
        name, view = (
            "Far",
            view.changed(width=width, height=height, tiles_per_cell=_FAR_TILES_PER_CELL),
        )
    return with_part(profile, unused_name(profile, name), view)


def with_reading(profile: Profile, box: str, kind: str, measure: str) -> Profile:
    """`measure` is one of those of a tiles reading or a trail reading."""
    words = {"count": "count", "under": "underfoot", "beside": "beside", "places": "reached"}
    settings: dict[str, Any] = {"box": box, "tile": kind, "measure": measure}
    reading = TrailReading(**settings) if measure == "places" else TilesReading(**settings)
    return with_part(profile, unused_name(profile, f"{kind} {words[measure]}"), reading)


def can_reward_novelty(profile: Profile) -> bool:
    return bool(_trail_box(profile))


def with_novelty_reward(profile: Profile) -> Profile:
    wanted = TrailReading(box=_trail_box(profile))
    name = next((name for name, reading in profile.readings.items() if reading == wanted), "")
    profile = with_part(profile, name := name or unused_name(profile, "Places"), wanted)
    rule = ChangeReward(kind="rises", reading=name, amount=_NOVELTY)
    return profile.changed(rewards=(*profile.rewards, rule))


def _trail_box(profile: Profile) -> str:
    walked = [name for name, box in profile.boxes.items() if box.tiles and box.tiles.player]
    walked += [r.box for r in profile.readings.values() if isinstance(r, TrailReading)]
    return next(iter(walked), "")


def _ground_kinds(tiles: Tiles) -> tuple[str, ...]:
    return OTHER, *(name for name in tiles.kinds if name != tiles.player)


def _views(profile: Profile, box: str) -> dict[str, View]:
    return {name: view for name, view in profile.views.items() if view.box == box and view.tiles}


def _readings(profile: Profile, box: str) -> dict[str, PlaceReading]:
    readings = profile.readings.items()
    return {name: r for name, r in readings if r.box == box and isinstance(r, PlaceReading)}


def _wherever(
    profile: Profile, box: str, kind: str, change: Callable[[Profile], Profile]
) -> Profile:
    """In each variant that has this kind."""

    def where_known(one: Profile) -> Profile:
        tiles = one.boxes[box].tiles if box in one.boxes else None
        return change(one) if tiles and kind in tiles.kinds else one

    return throughout(profile, where_known)
