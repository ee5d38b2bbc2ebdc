import pytest
from PySide6.QtCore import QPoint, QPointF, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from app.setup.checklist import Topic
from app.ui.look import dress
from app.ui.main_window import MainWindow


class User:
    """Works our window with the real pointer and keyboard, through the X server."""

    def __init__(self, desktop, qtbot):
        self.desktop, self.qtbot = desktop, qtbot
        self.window = None

    def open_app(self):
        self.window = MainWindow()
        self.window.open(None)
        self.window.move(600, 40)
        self.window.show()
        self.wait(self.window.isActiveWindow)
        return self.window

    def close_app(self):
        assert self.window.close()
        self.window.deleteLater()
        self.window = None

    def wait(self, condition, seconds=60):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def do(self, *words):
        self.desktop.xdotool(*words)
        self.qtbot.wait(80)

    def click_at(self, widget, point=None):
        self.qtbot.wait(30)  # for the layout to settle
        on_screen = widget.mapToGlobal(point or widget.rect().center())
        self.do("mousemove", on_screen.x(), on_screen.y(), "click", 1)

    def reach(self, widget):
        self.qtbot.wait(50)
        self.window.setup._panel_area.ensureWidgetVisible(widget)
        return widget

    def button(self, text):
        def found():
            buttons = (QApplication.activeModalWidget() or self.window).findChildren(
                QAbstractButton
            )
            return [b for b in buttons if b.text() == text and b.isVisible() and b.isEnabled()]

        self.wait(found)
        return found()[0]

    def click(self, text):
        self.click_at(self.button(text))

    def pick(self, menu, entry):
        """A menu runs a loop of its own, so the click on its entry is lined up beforehand."""

        def look():
            if not (popup := QApplication.activePopupWidget()):
                return QTimer.singleShot(50, self.window, look)
            [action] = [action for action in popup.actions() if action.text() == entry]
            at = popup.mapToGlobal(popup.actionGeometry(action).center())
            return self.desktop.xdotool("mousemove", at.x(), at.y(), "sleep", 0.1, "click", 1)

        look()
        self.click(menu)
        self.qtbot.wait(100)

    def change(self, shown, wanted):
        """In the panel's last list that shows these words."""
        lists = self.window.setup.panel.findChildren(QComboBox)
        *_, listed = (one for one in lists if one.currentText() == shown and one.isVisible())
        self.click_at(self.reach(listed))
        self.wait(QApplication.activePopupWidget)
        self.do("key", "Home", *["Down"] * listed.findText(wanted), "Return")

    def type_in(self, field, text):
        self.click_at(field, QPoint(10, 10))
        self.do("key", "ctrl+a")
        self.do("type", "--", text)
        self.do("key", "Return")

    def open_topic(self, topic):
        self.choose(self.window.setup.outline.topics, list(Topic).index(topic))

    def captions(self):
        return [box.caption for box in self.window.setup.preview.boxes.values()]

    def answer(self, is_asked, *words):
        """Does this once, as soon as `is_asked` gives a widget that has the keyboard."""

        def look():
            if (asking := is_asked()) and (asking.isActiveWindow() or not asking.isModal()):
                self.desktop.xdotool(*words)
            else:
                QTimer.singleShot(50, self.window, look)

        look()

    def answer_dialog(self, kind, *words):
        def showing():
            modal = QApplication.activeModalWidget()
            return modal if modal and modal.inherits(kind) else None

        self.answer(showing, *words)

    def fill_in(self, kind, text):
        self.answer_dialog(kind, "key", "ctrl+a", "type", "--args", 1, text, "key", "Return")

    def answer_with(self, text):
        """Clicks this button of the next question."""

        def look():
            asking = QApplication.activeModalWidget()
            if not (asking and asking.isActiveWindow()):
                return QTimer.singleShot(50, self.window, look)
            [chosen] = [b for b in asking.findChildren(QAbstractButton) if b.text() == text]
            at = chosen.mapToGlobal(chosen.rect().center())
            return self.desktop.xdotool("mousemove", at.x(), at.y(), "click", 1)

        look()

    def choose(self, listed, index):
        self.click_at(listed.viewport(), listed.visualItemRect(listed.item(index)).center())
        self.wait(lambda: listed.currentRow() == index or listed.currentRow() == -1)

    def open_tab(self, index):
        bar = self.window.tabs.tabBar()
        self.click_at(bar, bar.tabRect(index).center())
        self.wait(lambda: self.window.tabs.currentIndex() == index)

    def drag(self, start: QPoint, end: QPoint):
        self.do("mousemove", start.x(), start.y(), "mousedown", 1)
        self.do("mousemove", end.x(), end.y())
        self.do("mouseup", 1)

    def drag_in_preview(self, start, end):
        """Both in the game's own pixels."""
        preview = self.window.setup.preview
        area = preview.picture_area()
        zoom = area.width() / preview.pixels.shape[1]
        points = (area.topLeft() + QPointF(*point) * zoom for point in (start, end))
        self.drag(*(preview.mapToGlobal(point.toPoint()) for point in points))


@pytest.fixture
def user(desktop, request):
    dress(request.getfixturevalue("qapp"))  # only now is there a display for it
    user = User(desktop, request.getfixturevalue("qtbot"))
    yield user
    if window := user.window:
        window.train.stop()
        window.train.let_go()
        window.setup.bench.draft.save()
        user.close_app()
