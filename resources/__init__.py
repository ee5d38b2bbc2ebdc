"""Practice games, bundled profiles, icons and the script for web pages."""

from pathlib import Path

PROFILES = Path(__file__).parent / "profiles"
PAGE_SCRIPTS = Path(__file__).parent / "page"
ICON = Path(__file__).parent / "icons" / "pixelpupil.svg"
