"""Beside the game: the score, what the agent sees, and what it expects."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from agents.agent_file import Agent
from app.play.messages import Scene
from app.ui import look
from app.ui.picture import Picture
from app.ui.play.values import ValueBars
from app.ui.widgets import STRETCH, card, column, hint, label, row, tick, tooltip
from app.wording import figure
from core.eyes import displayable
from core.profile.model import Profile
from core.steps import Who

_VALUES, _ODDS = "What it expects to earn", "How likely it is to choose"


class Insight(QWidget):
    def __init__(
        self, show_heat: Callable[[bool], object], show_boxes: Callable[[bool], object]
    ) -> None:
        super().__init__()
        self.bars, self.view = ValueBars(), Picture()
        self.view.setFixedHeight(110)
        self._score, self.history, self._usual = label("–", "figure"), hint(""), label(style="hint")
        heat = tick("Where it looks", False, show_heat)
        heat.setToolTip(tooltip("Lights up the parts of the game that sway its choice the most."))
        self._heading = label(_VALUES, "hint")
        self._values = card(column(self._heading, self.bars))
        scores = column(
            row(label("Score", "hint"), STRETCH, self._usual), self._score, self.history
        )
        scores.setSpacing(2)
        ticks = row(heat, tick("Boxes", False, show_boxes))
        sees = card(column(label("What it sees", "hint"), self.view, ticks))
        layout = column(card(scores), sees, self._values, STRETCH)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setFixedWidth(236)

    def show_agent(self, agent: Agent | None) -> None:
        self.bars.show_actions(agent.profile.action_labels if agent else [])
        self._values.setVisible(agent is not None)
        score = agent.record.score if agent else None
        self._usual.setText(f"its mean: {figure(score)}" * (score is not None))
        self._score.setText("–")
        self.say("")
        self.view.show_pixels(None)

    def show_scene(self, scene: Scene, profile: Profile) -> None:
        self._score.setText(" : ".join(map(figure, scene.scores)))
        for name, frame in list(scene.frames.items())[:1]:
            self.view.show_pixels(displayable(frame, profile, name))
        if scene.values:
            colour = look.GOOD if scene.who is Who.PERSON else look.ACCENT
            self._heading.setText(_ODDS if scene.are_odds else _VALUES)
            self.bars.show_values(scene.values, scene.action, colour, as_odds=scene.are_odds)

    def say(self, words: str) -> None:
        self.history.setText(words)
        self.history.setVisible(bool(words))
