"""Practice games, bundled profiles and icons."""

from pathlib import Path

PROFILES = Path(__file__).parent / "profiles"
ICON = Path(__file__).parent / "icons" / "pixelpupil.svg"
