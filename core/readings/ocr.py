"""One line of text from a crop, by RapidOCR's recogniser."""

from functools import cache
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from capture.crops import Pixels

# Run directly: importing RapidOCR's pipeline is slow, and it pads each crop to 320 pixels.
_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
_LINE_HEIGHT_PX = 48
_INK_CONTRAST = 40
_MARGIN = 0.15
# Game fonts are wider than print, and read better (and sooner) once narrowed.
_NARROWING = 0.7
_ZERO_LOOKALIKES = "Oo"


def recognise(pixels: Pixels) -> tuple[str, float]:
    """The text, and the confidence of its least certain character."""
    line = _around_ink(pixels)
    if line is None:
        return "", 0.0
    session, alphabet = _recogniser()
    width = round(line.shape[1] * _LINE_HEIGHT_PX / line.shape[0] * _NARROWING)
    line_bgr = cv2.resize(line, (min(max(width, 16), 1280), _LINE_HEIGHT_PX))[..., ::-1]
    batch = line_bgr.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    chances = session.run(None, {"x": batch})[0][0]
    text, confidence = _decode(chances, alphabet)
    if text and set(text) <= set("0123456789" + _ZERO_LOOKALIKES):
        # With no word around it, a ring is a zero, though the model cannot tell.
        rings = [alphabet.index(ring) for ring in _ZERO_LOOKALIKES]
        chances[:, alphabet.index("0")] += chances[:, rings].sum(axis=1)
        chances[:, rings] = 0
        return _decode(chances, alphabet)
    return text, confidence


def _around_ink(pixels: Pixels) -> Pixels | None:
    """The same margin however loosely the box was drawn; None for a blank."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    background = np.median(rim, axis=0)
    ink = np.abs(pixels - background).max(axis=2) > _INK_CONTRAST
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    if not rows.size:
        return None
    tight = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    margin = max(round(len(tight) * _MARGIN), 1)
    line = np.empty((tight.shape[0] + 2 * margin, tight.shape[1] + 4 * margin, 3), np.uint8)
    line[:] = background
    line[margin:-margin, 2 * margin : -2 * margin] = tight
    return line


def _decode(chances: NDArray[np.float32], alphabet: list[str]) -> tuple[str, float]:
    """Greedy CTC: a run of one symbol is one character, and symbol 0 is the gap."""
    symbols = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(symbols, prepend=-1))
    confidences = np.maximum.reduceat(chances.max(axis=1), starts)
    written = [(alphabet[s], c) for s, c in zip(symbols[starts], confidences, strict=True) if s]
    text = "".join(character for character, _ in written).strip()
    return text, min((float(c) for character, c in written if character != " "), default=0.0)


@cache
def _recogniser() -> tuple[onnxruntime.InferenceSession, list[str]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = str(distribution("rapidocr").locate_file(_MODEL))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    characters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    return session, ["", *characters, " "]
