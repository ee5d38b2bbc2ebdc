"""A form made from a settings model: its fields, limits and tooltips."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QWidget

from app.ui.widgets import choice, label, text_field, tooltip
from capture.settings import Settings

_FAR = 1e9


def settings_form(
    settings: Settings, on_change: Callable[[str, Any], object], only: Iterable[str] | None = None
) -> QFormLayout:
    form = QFormLayout()
    fields = type(settings).model_fields
    for name in fields if only is None else only:
        field = fields[name]
        if name == "kind" or field.json_schema_extra == {"hidden": True}:
            continue
        editor = _editor(name, field, getattr(settings, name), partial(on_change, name))
        editor.setObjectName(name)
        editor.setToolTip(tooltip(field.description or ""))
        form.addRow(
            label(field.title or name.removesuffix("_ms").replace("_", " ").capitalize()), editor
        )
    return form


class NumberBox(QDoubleSpinBox):
    """Shows 1 as "1" and 0.25 as "0.25", and reports only what the user has finished typing."""

    def __init__(
        self,
        value: float,
        on_change: Callable[[float], object],
        *,
        lowest: float = -_FAR,
        highest: float = _FAR,
        decimals: int = 4,
        suffix: str = "",
    ) -> None:
        super().__init__(decimals=decimals, suffix=suffix)
        self.setKeyboardTracking(False)
        self.setRange(lowest, highest)
        self.setValue(value)
        self.setMinimumWidth(64)
        self.setMaximumWidth(110)
        self.valueChanged.connect(on_change)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")


def _editor(name: str, field: FieldInfo, value: Any, on_change: Callable[[Any], object]) -> QWidget:
    if get_origin(field.annotation) is Literal:
        options = {option: option.capitalize() for option in get_args(field.annotation)}
        return choice(options, value, on_change)
    if isinstance(value, bool):
        box = QCheckBox()
        box.setChecked(value)
        box.toggled.connect(on_change)
        return box
    if isinstance(value, int):
        limits = {
            key: getattr(c, key) for c in field.metadata for key in ("ge", "le") if hasattr(c, key)
        }
        lowest, highest = limits.get("ge", 0), limits.get("le", _FAR)
        unit = " ms" if name.endswith("_ms") else ""
        return NumberBox(
            value,
            lambda number: on_change(int(number)),
            lowest=lowest,
            highest=highest,
            decimals=0,
            suffix=unit,
        )
    return text_field(value, on_change)
