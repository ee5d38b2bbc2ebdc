"""Colours and the style sheet. Backgrounds and text come from the system's light or dark theme."""

import sys
from typing import cast

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from resources import ICON

ACCENT, GOOD, WARNING, BAD, MUTED = "#2f6fed", "#16a058", "#d98200", "#e0434b", "#7f8796"
VIOLET, TEAL = "#9257e6", "#0f9fa8"
STAGE = "#14161d"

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
QLabel#hint {{ color: {MUTED}; }}
QLabel#banner {{
    background: rgba(217, 130, 0, 45); border: 1px solid {WARNING}; border-radius: 6px;
    padding: 7px 10px;
}}
"""


def qt_application() -> QApplication:
    if existing := QApplication.instance():
        return cast(QApplication, existing)
    application = QApplication(sys.argv[:1])
    dress(application)
    return application


def dress(application: QApplication) -> None:
    application.setApplicationName("Pixel Pupil")
    application.setStyle("Fusion")
    application.setStyleSheet(_STYLE_SHEET)
    application.setWindowIcon(QIcon(str(ICON)))
