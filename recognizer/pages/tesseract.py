"""Has Tesseract read many single lines of text in one run."""

import io
import os
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from tifffile import TiffWriter

from recognizer.pages.cleaning import resized
from recognizer.pages.segments import Segment

_WORD_LEVEL = "5"
_LETTER_HEIGHT, _MARGIN, _BLEED = 32, 10, 2


class Word(NamedTuple):
    text: str
    #: Pixels of the page.
    left: float
    right: float


class Reading(NamedTuple):
    words: list[Word]
    #: From 0 to 100.
    confidence: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Manner(NamedTuple):
    """One way of reading. Different ways make different mistakes."""

    language: str
    #: Below 1 makes the letters narrower, which the engine likes for digits.
    stretch: float = 0.9
    #: In pixels of the page. It smooths noise and the ragged edges of a black and white scan.
    blur: float = 0.6
    alphabet: str = ""
    #: Skips the engine's own search for the line, which gives up on some short words.
    raw: bool = False


def read_lines(engine: str, segments: Sequence[Segment], manner: Manner) -> list[Reading]:
    """One reading for each segment, empty where the engine saw nothing."""
    if not segments:
        return []
    scales = [_LETTER_HEIGHT / segment.height for segment in segments]
    # Pillow would walk through all the earlier pages to add each one.
    with TiffWriter(pages := io.BytesIO()) as tiff:
        for segment, scale in zip(segments, scales, strict=True):
            picture = _picture(segment, scale, manner)
            tiff.write(picture, photometric="minisblack", resolution=(300, 300), metadata=None)
    settings = ["tessedit_create_tsv=1", "tessedit_do_invert=0", f"tessedit_char_whitelist={manner.alphabet}"]
    command = [
        engine,
        "stdin",
        "stdout",
        "-l",
        manner.language,
        "--oem",
        "1",
        "--psm",
        "13" if manner.raw else "7",
    ]
    done = subprocess.run(
        command + [part for setting in settings for part in ("-c", setting)],
        input=pages.getvalue(),
        capture_output=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        check=False,
    )
    if done.returncode:
        raise RuntimeError(
            f"Tesseract exited with {done.returncode}: {done.stderr[-500:].decode(errors='replace')}"
        )

    found: list[list[tuple[Word, float]]] = [[] for _ in segments]
    for record in done.stdout.decode().split("\n"):
        if record.startswith(_WORD_LEVEL):
            _, page, *_, left, _, width, _, confidence, text = record.split("\t")
            index = int(page) - 1
            scale = scales[index] * manner.stretch
            start = segments[index].left + (int(left) - _MARGIN) / scale - _BLEED
            if text.strip():
                found[index].append(
                    (Word(text.strip(), start, start + int(width) / scale), float(confidence))
                )
    return [
        Reading([word for word, _ in words], sum(sure for _, sure in words) / max(len(words), 1))
        for words in found
    ]


def _picture(segment: Segment, scale: float, manner: Manner) -> NDArray[np.uint8]:
    smooth = Image.fromarray(np.pad(segment.ink, _BLEED)).filter(ImageFilter.GaussianBlur(manner.blur))
    return 255 - np.pad(resized(np.asarray(smooth), scale * manner.stretch, scale), _MARGIN)
