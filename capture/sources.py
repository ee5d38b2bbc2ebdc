"""The table of sources."""

from typing import Annotated, get_args

from pydantic import Field

from capture.atari import AtariSettings
from capture.practice import PracticeSettings
from capture.program import ProgramSettings
from capture.source import SourceSettings
from capture.web.settings import WebSettings
from capture.window import WindowSettings

_Table = PracticeSettings | WindowSettings | ProgramSettings | AtariSettings | WebSettings

AnySource = Annotated[_Table, Field(discriminator="kind")]
SOURCES: dict[str, type[SourceSettings]] = {
    settings.model_fields["kind"].default: settings for settings in get_args(_Table)
}
