"""Pictures as bytes and as files."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from capture.crops import Pixels
from capture.errors import BadInput


def encode(pixels: Pixels, kind: str = "PNG") -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind)
    return buffer.getvalue()


def decode(source: bytes | Path) -> Pixels:
    try:
        with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        what = "The embedded picture" if isinstance(source, bytes) else source
        reason = getattr(error, "strerror", None) or "it is damaged, or not a picture"
        raise BadInput(f"{what} cannot be read: {reason}.") from error
