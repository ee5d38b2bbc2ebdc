"""Practice games, bundled profiles, icons, the script for web pages and the report's page."""

from pathlib import Path

PROFILES = Path(__file__).parent / "profiles"
PAGE_SCRIPTS = Path(__file__).parent / "page"
REPORT = Path(__file__).parent / "report.html"
ICON = Path(__file__).parent / "icons" / "pixelpupil.svg"
