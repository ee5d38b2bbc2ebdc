"""Where Atari games show their scores. The boxes are model-labelled."""

from typing import NamedTuple

from capture.crops import Rect


class Title(NamedTuple):
    box: Rect
    # Random play hardly scores in some games, so scores are written to these addresses instead.
    score_bytes: tuple[int, ...] = ()  # two decimal digits each, the lowest first
    first_score: int = 0
    is_the_rivals: bool = False  # random play mostly loses, so the rival's points vary more
    play_rows: tuple[int, int] = (55, 105)  # where a box would hold no number


# The reading was tuned on these.
DEVELOPMENT = {
    "air_raid": Title(Rect(54, 8, 54, 15)),
    "assault": Title(Rect(52, 0, 56, 14)),
    "asterix": Title(Rect(52, 180, 56, 15)),
    "asteroids": Title(Rect(0, 2, 86, 16)),
    "bank_heist": Title(Rect(52, 178, 56, 12), (90, 89, 88)),
    "battle_zone": Title(Rect(62, 177, 54, 13)),
    "beam_rider": Title(Rect(57, 7, 55, 13)),
    "blackjack": Title(Rect(32, 41, 28, 15), first_score=200, play_rows=(150, 190)),
    "bowling": Title(Rect(12, 18, 54, 19)),
    "carnival": Title(Rect(52, 0, 56, 12)),
    "chopper_command": Title(Rect(30, 15, 56, 11)),
    "crazy_climber": Title(Rect(45, 30, 55, 12)),
    "crossbow": Title(Rect(55, 183, 56, 13), (13, 12, 11)),
    "darkchambers": Title(Rect(96, 158, 56, 14), (76, 79)),
    "defender": Title(Rect(52, 176, 56, 11)),
    "demon_attack": Title(Rect(52, 4, 56, 15)),
    "flag_capture": Title(Rect(10, 5, 40, 15), (106,)),
    "frogger": Title(Rect(32, 0, 56, 10)),
    "frostbite": Title(Rect(20, 8, 54, 12)),
    "galaxian": Title(Rect(52, 1, 56, 13)),
    "gopher": Title(Rect(52, 7, 56, 15)),
    "jamesbond": Title(Rect(52, 11, 56, 14)),
    "king_kong": Title(Rect(12, 18, 68, 19)),
    "koolaid": Title(Rect(52, 2, 56, 11), (1, 0)),
    "krull": Title(Rect(36, 174, 70, 10)),
    "lost_luggage": Title(Rect(86, 183, 54, 14)),
    "pacman": Title(Rect(52, 205, 56, 11)),
    "phoenix": Title(Rect(52, 1, 56, 12)),
    "pitfall": Title(Rect(17, 7, 56, 12), (87, 86, 85), 2000),
    "riverraid": Title(Rect(52, 164, 56, 11)),
    "trondead": Title(Rect(54, 19, 56, 10)),
    "up_n_down": Title(Rect(12, 2, 56, 14)),
    "video_pinball": Title(Rect(60, 1, 100, 14)),
    "wizard_of_wor": Title(Rect(100, 0, 52, 14)),
}
# A game that the reading gets tuned on moves up to DEVELOPMENT.
HELD_OUT = {
    "casino": Title(Rect(38, 50, 28, 16), first_score=1000, play_rows=(100, 190)),
    "double_dunk": Title(Rect(88, 5, 34, 13), is_the_rivals=True),
    "fishing_derby": Title(Rect(96, 5, 30, 14), is_the_rivals=True),
    "gravitar": Title(Rect(51, 2, 56, 13), (9, 8, 7)),
    "ice_hockey": Title(Rect(98, 11, 28, 13), is_the_rivals=True),
    "journey_escape": Title(Rect(46, 3, 56, 13), (18, 17), 50000),
    "kaboom": Title(Rect(48, 7, 56, 11), (37, 36, 35)),
    "kangaroo": Title(Rect(94, 180, 56, 11), (40, 39)),
    "keystone_kapers": Title(Rect(18, 30, 56, 11), (28, 27)),
    "klax": Title(Rect(52, 14, 56, 13)),
    "montezuma_revenge": Title(Rect(51, 3, 56, 12), (21, 20, 19)),
    "pitfall2": Title(Rect(19, 8, 56, 13), (73, 72), 4000),
    "pong": Title(Rect(12, 0, 44, 23), is_the_rivals=True),
    "private_eye": Title(Rect(54, 6, 56, 11), (74, 73, 72), 1000),
    "solaris": Title(Rect(54, 3, 56, 12), (92, 93)),
    "surround": Title(Rect(12, 2, 40, 21), is_the_rivals=True),
    "venture": Title(Rect(0, 6, 54, 14), (72, 71)),
    "zaxxon": Title(Rect(47, 7, 56, 14), (105, 104)),
}
