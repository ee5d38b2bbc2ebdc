"""The check, and what it found."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QProgressBar, QWidget

from app.check.report import Finding, Level, Report
from app.ui import look
from app.ui.setup.panel import Desk, Panel
from app.ui.widgets import STRETCH, Item, button, card, column, hint, label, row

_BAR_STEPS = 1000


class CheckPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        bench = self.bench
        self._bar, self._doing = QProgressBar(maximum=_BAR_STEPS, textVisible=False), hint("")
        items: list[Item] = [hint("It plays at random for a short while, and says what is wrong.")]
        if bench.checking:
            items += [self._bar, self._doing, button("Stop the check", lambda: bench.freeze(None))]
            self.show_progress()
        else:
            items.append(button("Check again" if bench.report else "Run the check", bench.check))
            items += self._report(bench.report) if bench.report else []
        self.lay_out("Check", *items)

    def show_progress(self) -> None:
        if checking := self.bench.checking:
            self._bar.setValue(round(checking.share * _BAR_STEPS))
            self._doing.setText(checking.words)

    def _report(self, report: Report) -> list[Item]:
        verdict = label("Passed" if report.passed else "Not ready yet", "figure")
        verdict.setStyleSheet(f"color: {look.GOOD if report.passed else look.BAD}")
        facts = QFormLayout()
        for name, fact in report.facts.items():
            facts.addRow(label(name, "hint"), label(fact, wrap=True))
        stale = [hint("The set-up has changed since.")] * (self.bench.problems is None)
        return [verdict, *stale, *map(self._finding, report.findings), facts]

    def _finding(self, finding: Finding) -> QWidget:
        headline = label(finding.headline, wrap=True)
        colour = look.BAD if finding.level is Level.PROBLEM else look.WARNING
        headline.setStyleSheet(f"font-weight: 600; color: {colour}")
        box = finding.box if finding.box in self.bench.profile.boxes else None
        go = button(
            f"Go to {box or finding.topic}".replace("&", "&&"),
            partial(self.bench.select, finding.topic, box),
        )
        return card(column(headline, label(finding.fix, wrap=True), row(STRETCH, go)))
