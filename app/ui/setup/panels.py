"""Which panel shows for what is selected."""

from app.setup import boxes
from app.setup.checklist import Topic
from app.ui.setup.box_panel import BoxPanel, ColourPanel, PicturePanel, ReadingPanel
from app.ui.setup.check_panel import CheckPanel
from app.ui.setup.controls_panel import ControlsPanel
from app.ui.setup.game_panel import GamePanel, NoViewPanel
from app.ui.setup.lanes_panel import LanesPanel
from app.ui.setup.macro_panels import PromptsPanel, RestartPanel
from app.ui.setup.palette_panels import PalettePanel, ViewPanel
from app.ui.setup.panel import Desk, Panel
from app.ui.setup.rule_panels import GameOverPanel, RewardsPanel
from app.ui.setup.situations_panel import SituationsPanel
from app.ui.setup.teaching_panels import NumberPanel, ScreenPanel
from app.ui.setup.tiles_panel import TilesPanel
from core.profile.views import View

_FOR_TOPIC: dict[Topic, type[Panel]] = {
    Topic.GAME: GamePanel,
    Topic.VIEW: NoViewPanel,
    Topic.CONTROLS: ControlsPanel,
    Topic.LANES: LanesPanel,
    Topic.REWARDS: RewardsPanel,
    Topic.SITUATIONS: SituationsPanel,
    Topic.GAME_OVER: GameOverPanel,
    Topic.RESTART: RestartPanel,
    Topic.PROMPTS: PromptsPanel,
    Topic.CHECK: CheckPanel,
}
_FOR_KIND: dict[str, type[BoxPanel]] = {
    "number": NumberPanel,
    "colour": ColourPanel,
    "palette": PalettePanel,
    "bar": ColourPanel,
    "picture": PicturePanel,
    "screen": ScreenPanel,
}


def panel_for(desk: Desk) -> Panel:
    profile, box = desk.bench.profile, desk.bench.box
    if box is None:
        return _FOR_TOPIC[desk.bench.topic](desk)
    if profile.boxes[box].tiles:
        return TilesPanel(desk, box)
    match boxes.part_in(profile, box):
        case (_, View()):
            return ViewPanel(desk, box)
        case (_, reading):
            return _FOR_KIND.get(reading.kind, ReadingPanel)(desk, box)
    return BoxPanel(desk, box)
