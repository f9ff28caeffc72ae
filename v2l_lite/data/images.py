"""From pictures to views: six classic descriptors, each of which sees one side of a picture."""

import os
from collections.abc import Iterable, Sized
from itertools import islice
from typing import Any

import numpy as np

from ._arrays import as_array
from .views import Views

_SIZE = 64  # every picture is described at this width and height
_CHUNK = 32  # pictures held at once


def image_views(images: Iterable[Any], progress: bool = False) -> Views:
    """The views hue, rgb, edges, texture, spectrum and layout, with one row per picture.

    images: an (n, h, w) or (n, h, w, channels) array, or any iterable of arrays, PIL images or paths.
        They may differ in size, and are read a few at a time. Transparent parts count as white.
    progress: show a progress bar.

    >>> image_views(np.zeros((2, 30, 40, 3), np.uint8))
    Views(2 rows: hue (36), rgb (125), edges (72), texture (90), spectrum (72), layout (32))
    """
    from tqdm.auto import tqdm

    shape = list(getattr(images, "shape", ()))
    one_array = len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)
    if one_array or isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise ValueError(
            "Expected several pictures. For one, pass [picture]; for a folder, its files' paths."
        )
    parts: dict[str, list[np.ndarray]] = {}
    total = len(images) if isinstance(images, Sized) else None
    pictures = (_read(image, index) for index, image in enumerate(images))
    with tqdm(total=total, unit="picture", disable=not progress) as bar:
        while chunk := list(islice(pictures, _CHUNK)):
            for name, rows in _describe(np.stack(chunk)).items():
                parts.setdefault(name, []).append(rows.astype(np.float32))
            bar.update(len(chunk))
    if not parts:
        raise ValueError("There are no pictures; expected at least one.")
    return Views({name: np.concatenate(rows) for name, rows in parts.items()})


def _describe(rgb: np.ndarray) -> dict[str, np.ndarray]:
    """Every view of (n, 3, size, size) pictures."""
    # The brightest channel stands for brightness. Unlike luminance, it gives no hint of the hue.
    grey = rgb.max(axis=1)
    return {
        "hue": _hue(rgb, grey),
        "rgb": _rgb(rgb),
        "edges": _edges(grey),
        "texture": _texture(grey),
        "spectrum": _spectrum(grey),
        "layout": _layout(grey),
    }


def _hue(rgb: np.ndarray, grey: np.ndarray) -> np.ndarray:
    """Where on the colour wheel the pixels lie. A vivid pixel counts for more than a dull one."""
    red, green, blue = rgb.swapaxes(0, 1)
    angle = np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)
    return np.sqrt(_histogram(_sector(angle, 36), 36, grey - rgb.min(axis=1)))


def _rgb(rgb: np.ndarray) -> np.ndarray:
    """The share of pixels in each of 5 x 5 x 5 boxes of the colour cube."""
    red, green, blue = (rgb * 4.999).astype(np.uint8).swapaxes(0, 1)
    return np.sqrt(_histogram(25 * red + 5 * green + blue, 125))


def _edges(grey: np.ndarray) -> np.ndarray:
    """Which way the strong edges face: a histogram of oriented gradients, at two scales."""
    features = []
    for picture in (_blur(grey), _blur(_shrink(grey, 2))):
        dy, dx = np.gradient(picture, axis=(1, 2))
        strength = np.sqrt(dx**2 + dy**2)
        strong = np.maximum(strength - 0.4 * strength.max(axis=(1, 2), keepdims=True), 0)
        facing = _histogram(_sector(np.arctan2(dy, dx), 24), 24, strong)
        facing /= facing.sum(axis=1, keepdims=True) + 1e-6
        # How often the histogram repeats round the circle (4 times for a square) survives a turn.
        features += [np.sqrt(facing), np.abs(np.fft.rfft(facing))[:, 1:]]
    return np.hstack(features)


def _texture(grey: np.ndarray) -> np.ndarray:
    """Local binary patterns: which of 8 points round a pixel are brighter, at 3 radii and 3 margins."""
    ring = (np.arange(256)[:, None] >> np.arange(8)) & 1
    one_arc = (ring != np.roll(ring, 1, axis=1)).sum(axis=1) <= 2
    kinds = np.eye(10)[np.where(one_arc, ring.sum(axis=1), 9)]  # the arc's length, or "broken"
    features, inner = [], _SIZE - 8
    for radius in (1, 2, 4):
        for margin in (0.002, 0.03, -0.2):  # any change, a clear one, and all but a steep drop
            centre = grey[:, 4:-4, 4:-4] + margin
            code = np.zeros(centre.shape, np.uint8)
            for angle in np.arange(8) * np.pi / 4:
                y, x = 4 + round(radius * np.sin(angle)), 4 + round(radius * np.cos(angle))
                code += code + (grey[:, y : y + inner, x : x + inner] > centre)
            features.append(_histogram(code, 256) @ kinds)
    return np.sqrt(np.hstack(features))


def _spectrum(grey: np.ndarray) -> np.ndarray:
    """Repeating patterns: the power in 12 bands of frequency, and how it varies with direction."""
    detail = grey - _blur(_blur(grey))
    detail /= _blur(_blur(np.abs(detail))) + 0.02  # as in GIST, bold detail must not drown the faint
    power = np.abs(np.fft.rfft2(detail)) ** 2
    fy, fx = np.fft.fftfreq(_SIZE)[:, None], np.fft.rfftfreq(_SIZE)
    band = np.digitize(np.hypot(fy, fx), np.geomspace(0.06, 0.45, 11))
    direction = _sector(2 * np.arctan2(fy, fx), 12)
    cells = _histogram(np.broadcast_to(12 * band + direction, power.shape), 144, power).reshape(-1, 12, 12)
    return np.sqrt(np.abs(np.fft.rfft(cells))[:, :, :6]).reshape(len(grey), -1)


def _layout(grey: np.ndarray) -> np.ndarray:
    """Where it is light and dark: a 4 x 4 thumbnail less its mean, and the same cells from dark to light."""
    cells = _shrink(grey, _SIZE // 4).reshape(len(grey), -1)
    return np.hstack([cells - cells.mean(axis=1, keepdims=True), np.sort(cells, axis=1)])


def _histogram(bins: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    """(n, count): the weight per pixel that falls in each bin, for all pictures in one pass."""
    slots = bins + count * np.arange(len(bins))[:, None, None]
    sums = np.bincount(slots.ravel(), None if weights is None else weights.ravel(), count * len(bins))
    return sums.reshape(-1, count) / bins[0].size


def _sector(angle: np.ndarray, count: int) -> np.ndarray:
    """The nearest of `count` directions round the circle, for angles from -pi to pi."""
    nearest = (angle * (count / (2 * np.pi)) + (count + 0.5)).astype(np.uint8)
    return np.minimum(nearest, nearest - np.uint8(count))  # wraps round, like % but far quicker


def _blur(grey: np.ndarray) -> np.ndarray:
    padded = np.pad(grey, ((0, 0), (1, 1), (1, 1)), mode="edge")
    rows = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    return (rows[:, :, :-2] + 2 * rows[:, :, 1:-1] + rows[:, :, 2:]) / 16


def _shrink(grey: np.ndarray, factor: int) -> np.ndarray:
    rows = np.mean([grey[:, start::factor] for start in range(factor)], axis=0)
    return np.mean([rows[:, :, start::factor] for start in range(factor)], axis=0)


def _read(image: Any, index: int) -> np.ndarray:
    """Any picture as (3, size, size) float32 from 0 to 1."""
    from PIL import Image, ImageOps

    what = f"Picture {index}"
    try:
        if isinstance(image, str | os.PathLike):
            what = f"The picture {os.fspath(image)}"
            with Image.open(os.path.expanduser(image)) as image:
                image.load()
        elif isinstance(image, Image.Image):
            image.load()  # Pillow opens lazily, so a cut-off file shows only now
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise OSError(f"{what} cannot be read: {error}") from error
    if isinstance(image, Image.Image):
        image = ImageOps.exif_transpose(image)
        if not image.mode.startswith(("I", "F")):  # converting would clip 16-bit and float pictures
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    pixels = as_array(image)
    pixels = pixels[:, :, None] if pixels.ndim == 2 else pixels
    if pixels.ndim != 3 or pixels.shape[2] > 4 or pixels.size == 0 or pixels.dtype.kind not in "biuf":
        raise ValueError(
            f"{what} holds {pixels.dtype} of shape {pixels.shape}; expected numbers of shape "
            "(height, width) or (height, width, channels), with 1 to 4 channels."
        )
    white = _white(pixels, what)
    planes = [pixels[:, :, k].astype(np.float32) / white for k in range(pixels.shape[2])]
    if len(planes) in (2, 4):
        alpha = planes.pop()
        planes = [alpha * plane + (1 - alpha) for plane in planes]
    if pixels.shape[:2] != (_SIZE, _SIZE):
        size, smooth = (_SIZE, _SIZE), Image.Resampling.HAMMING
        planes = [np.asarray(Image.fromarray(plane).resize(size, smooth)) for plane in planes]
    return np.broadcast_to(np.clip(np.stack(planes), 0, 1), (3, _SIZE, _SIZE))


def _white(pixels: np.ndarray, what: str) -> int:
    """The value that means white: from the type where that settles it, else from the largest value."""
    if pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        return int(np.iinfo(pixels.dtype).max)
    low, high = float(pixels.min()), float(pixels.max())
    for white in (1, 255, 65535):
        if low >= -0.25 * white and high <= 1.25 * white and (low >= 0 or high > 0.25 * white):
            return white  # with room for the overshoot that resampling leaves
    raise ValueError(f"{what} has values from {low:g} to {high:g}; expected 0 to 1, 0 to 255 or 0 to 65535.")
