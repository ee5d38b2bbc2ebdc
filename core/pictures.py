"""Pictures as bytes, as files, and embedded in profiles."""

import base64
import io
from pathlib import Path
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import AfterValidator

from capture.crops import Pixels
from capture.errors import BadInput


def encode(pixels: Pixels, kind: str = "PNG", **options: int) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()


def decode(source: bytes | Path) -> Pixels:
    try:
        with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        what = "The embedded picture" if isinstance(source, bytes) else source
        reason = getattr(error, "strerror", None) or "it is damaged, or not a picture"
        raise BadInput(f"{what} cannot be read: {reason}.") from error


def embedded(pixels: Pixels) -> str:
    return base64.b64encode(encode(pixels)).decode()


def unembedded(text: str) -> Pixels:
    return decode(base64.b64decode(text))


def _decodable(text: str) -> str:
    try:
        unembedded(text)
    except BadInput:
        raise ValueError("the picture is damaged; take it again in Set up") from None
    return text


Embedded = Annotated[str, AfterValidator(_decodable)]
"""A PNG in base64."""
