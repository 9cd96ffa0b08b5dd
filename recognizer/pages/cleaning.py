"""Makes a scan even and level: white paper, black ink, lines of text horizontal."""

import numpy as np
from PIL import Image, ImageFilter

from recognizer.pages.ink import Ink, blots

#: Ink darker than this is a mark; lighter is paper, shading or noise.
MARK = 90
MOST_SKEW_DEGREES = 5
_DARKEST_PAPER = 96
_SAMPLED_PIXELS = 150_000


def ink_of(image: Image.Image) -> Ink:
    """Measure each pixel against the paper around it, and stretch pale print to black."""
    gray = _gray(image)
    paper = gray.reduce(8).filter(ImageFilter.MaxFilter(7)).filter(ImageFilter.BoxBlur(2))
    around = np.maximum(np.asarray(paper.resize(gray.size, Image.Resampling.BILINEAR)), _DARKEST_PAPER)
    dark = 1 - np.asarray(gray, dtype=np.float32) / around
    marks = dark[dark > 0.3]
    blackest = np.percentile(marks, 95) if marks.size else 1
    return np.asarray(np.clip(dark * (255 / max(blackest, 0.45)), 0, 255), dtype=np.uint8)


def level(ink: Ink) -> Ink:
    """Turn the page to the angle at which its marks fall into the sharpest rows."""
    rows, columns = (axis[:: 1 + len(axis) // _SAMPLED_PIXELS] for axis in np.nonzero(ink > MARK))
    if not len(rows):
        return ink
    # Without the jitter, whole-pixel rows would make exactly 0° look sharper than a slight skew.
    heights = rows + np.random.default_rng(0).random(len(rows))

    def sharpness(degrees: float) -> float:
        levelled = heights - columns * np.tan(np.radians(degrees))
        return float(np.square(np.bincount((levelled - levelled.min()).astype(np.int64))).sum())

    best = 0.0
    for reach, step in ((MOST_SKEW_DEGREES, 0.1), (0.12, 0.01)):
        best = max(np.arange(best - reach, best + reach + step / 2, step), key=sharpness)
    if abs(best) < 0.015:
        return ink
    return np.asarray(Image.fromarray(ink).rotate(best, Image.Resampling.BICUBIC, expand=True))


def letter_height(ink: Ink) -> float:
    """The usual height of digits and capitals in pixels, or 0 on a page without any."""
    boxes = blots(ink > 1.5 * MARK)
    widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    letters = heights[(heights >= 5) & (widths > 0.35 * heights) & (widths < 4 * heights)]
    return float(np.percentile(letters, 70)) if len(letters) >= 10 else 0


def resized(ink: Ink, wider: float, taller: float) -> Ink:
    size = (max(1, round(ink.shape[1] * wider)), max(1, round(ink.shape[0] * taller)))
    return np.asarray(Image.fromarray(ink).resize(size, Image.Resampling.BICUBIC))


def _gray(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Sixteen bits, which `convert` would clip.
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")
