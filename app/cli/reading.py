"""The `read` command."""

from pathlib import Path

from capture.errors import BadInput
from core.pictures import decode
from core.readings.number import NumberReading


def read_images(images: list[Path], examples: list[str]) -> None:
    reading = NumberReading(box="")
    for example in examples:
        reading = _taught(reading, example)
    crops = [decode(image) for image in images]
    for value in map(reading.value, crops):
        print("?" if value is None else f"{value:.15g}")


def _taught(reading: NumberReading, example: str) -> NumberReading:
    image, _, typed = example.rpartition("=")
    if not image:
        raise BadInput(f"--example takes IMAGE=VALUE, as in score.png=1250, not {example!r}.")
    pixels = decode(Path(image))
    try:
        return reading.taught(pixels, typed)
    except BadInput as error:
        raise BadInput(f"{image}: {error}") from None
