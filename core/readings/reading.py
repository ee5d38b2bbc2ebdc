"""What every kind of reading offers."""

from abc import abstractmethod
from collections.abc import Callable

from pydantic import Field

from capture.crops import Pixels
from capture.settings import Settings

# Native RGB pixels in; a value out, or None for unsure.
Reader = Callable[[Pixels], float | None]


class Reading(Settings):
    box: str = Field(json_schema_extra={"hidden": True})
    """The box to read."""

    @abstractmethod
    def reader(self) -> Reader: ...

    def show(self, value: float) -> str:
        return f"{value:.0%}"
