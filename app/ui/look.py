"""Colours and the style sheet. Backgrounds and text come from the system's light or dark theme."""

import sys
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QApplication

from resources import ICON

ACCENT, GOOD, WARNING, BAD, MUTED = "#2f6fed", "#16a058", "#d98200", "#e0434b", "#7f8796"
VIOLET, TEAL, GOLD = "#9257e6", "#0f9fa8", "#f5b301"
STAGE, ON_STAGE = "#14161d", "#f2f4f8"
# For runs, rules and actions. Orange and green are kept for random play and for the user.
SERIES = ACCENT, VIOLET, TEAL, "#e05c9c", "#b08d3c", "#58a6f0", "#d9603b", "#7a9a2e"

_STYLE_SHEET = f"""
QPushButton {{ padding: 6px 12px; }}
QPushButton#primary {{
    background: {ACCENT}; color: white; border: 1px solid {ACCENT}; border-radius: 5px;
    font-weight: 600; padding: 7px 18px;
}}
QPushButton#primary:hover, QPushButton#primary:focus {{ background: #1f5bd4; }}
QPushButton#primary:disabled {{
    background: rgba(127, 135, 150, 60); border-color: transparent; color: {MUTED};
}}
QTabWidget::pane {{ border: 0; border-top: 1px solid rgba(127, 135, 150, 80); }}
QTabBar::tab {{
    padding: 9px 26px; border-bottom: 3px solid transparent; font-weight: 600; color: {MUTED};
}}
QTabBar::tab:selected {{ border-color: {ACCENT}; color: palette(text); }}
QTabWidget#situations QTabBar::tab {{ padding: 6px 10px; }}
QListWidget, QFrame#card {{
    background: palette(base); border: 1px solid rgba(127, 135, 150, 70); border-radius: 7px;
}}
QListWidget {{ padding: 3px; outline: 0; }}
QListWidget::item {{ padding: 2px 4px; border: 1px solid transparent; border-radius: 5px; }}
QListWidget::item:focus {{ border-color: {ACCENT}; }}
QListWidget::item:selected {{ background: rgba(47, 111, 237, 48); color: palette(text); }}
QLabel#heading {{ font-size: 16px; font-weight: 600; }}
QLabel#figure {{ font-size: 22px; font-weight: 600; }}
QListWidget::indicator:unchecked {{ border: 1px solid {MUTED}; border-radius: 2px; }}
QLabel#banner, QFrame#banner {{
    background: rgba(217, 130, 0, 45); border: 1px solid {WARNING}; border-radius: 6px;
}}
QLabel#banner {{ padding: 7px 10px; }}
QPushButton#segment {{
    border: 1px solid rgba(127, 135, 150, 90); border-radius: 12px; padding: 4px 12px;
    min-height: 16px;
}}
QPushButton#segment:focus {{ border-color: {ACCENT}; }}
QPushButton#segment:checked {{ background: rgba(47, 111, 237, 48); border-color: {ACCENT}; }}
QPushButton#segment:disabled {{ color: rgba(127, 135, 150, 170); }}
"""


def faded(colour: str, alpha: int) -> QColor:
    made = QColor(colour)
    made.setAlpha(alpha)
    return made


def qt_application() -> QApplication:
    if existing := QApplication.instance():
        return cast(QApplication, existing)
    application = QApplication(sys.argv[:1])
    dress(application)
    return application


def dress(application: QApplication) -> None:
    application.setApplicationName("Pixel Pupil")
    application.setStyle("Fusion")
    _apply_style(application)
    # A style sheet keeps the colours that it first met, and the system may turn dark at dusk.
    application.styleHints().colorSchemeChanged.connect(
        lambda: QTimer.singleShot(0, lambda: _apply_style(application))
    )
    application.setWindowIcon(QIcon(str(ICON)))


def _apply_style(application: QApplication) -> None:
    is_dark = application.palette().window().color().lightness() < 128
    hint = "#a6aebd" if is_dark else "#666e7d"
    application.setStyleSheet(f"{_STYLE_SHEET}QLabel#hint {{ color: {hint}; }}")
