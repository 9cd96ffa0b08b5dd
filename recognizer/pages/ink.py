"""Operations on a page's ink, held as an array in which 0 is paper and 255 is black."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Ink = NDArray[np.uint8]
#: One row for each box: left, top, right, bottom, the last two exclusive.
Boxes = NDArray[np.int64]


def blots(mask: NDArray[np.bool_]) -> Boxes:
    """The boxes of the connected areas, with pixels that touch at a corner counted as connected."""
    stride = mask.shape[1] + 2
    edges = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))).ravel()))
    starts, ends = edges[::2], edges[1::2]
    # Each run of pixels is linked to the runs that it touches in the next row.
    first = np.searchsorted(ends, starts + stride)
    counts = np.maximum(np.searchsorted(starts, ends + stride, side="right") - first, 0)
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(len(upper))
    roots = np.arange(len(starts))
    while (roots[upper] != roots[lower]).any():
        np.minimum.at(roots, np.maximum(roots[upper], roots[lower]), np.minimum(roots[upper], roots[lower]))
        while (roots != (higher := roots[roots])).any():
            roots = higher
    order = np.argsort(roots, kind="stable")
    groups = np.flatnonzero(np.diff(roots[order], prepend=-1))
    rows, left, right = starts[order] // stride, starts[order] % stride, ends[order] % stride
    least, most = np.minimum.reduceat, np.maximum.reduceat
    sides = (least(left, groups), least(rows, groups), most(right, groups), most(rows, groups) + 1)
    return np.column_stack(sides).astype(np.int64)


def spread(ink: Ink, length: int, axis: int, pick: np.ufunc = np.maximum) -> Ink:
    """For each pixel the darkest (or as `pick` says) of the `length | 1` around it along the axis."""
    reach = length // 2
    padded = np.pad(ink, [(reach, reach) if side == axis else (0, 0) for side in range(2)], mode="edge")
    along, covered = padded.swapaxes(0, axis), 1
    while step := min(covered, 2 * reach + 1 - covered):
        along = pick(along[:-step], along[step:])
        covered += step
    return along.swapaxes(0, axis)


def lasting(ink: Ink, length: int, axis: int) -> Ink:
    """The ink that runs unbroken for `length` pixels along the axis."""
    return spread(spread(ink, length, axis, np.minimum), length, axis)


def averaged(ink: Ink, length: float, axis: int) -> Ink:
    radii = (length / 2, 0) if axis else (0, length / 2)
    return np.asarray(Image.fromarray(ink).filter(ImageFilter.BoxBlur(radii)))


def less(ink: Ink, other: Ink) -> Ink:
    return ink - np.minimum(ink, other)
