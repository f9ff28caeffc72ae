"""Synthetic pictures of two coloured shapes on a textured ground, where we know what each view can see.

The numbers here are frozen: stored results rest on them. docs/datasets.md says how they were set.
"""

from colorsys import hsv_to_rgb

import numpy as np

from .dataset import Dataset
from .images import image_views

_SIZE = 64
_HUES = {"red": 0, "yellow": 52, "green": 120, "cyan": 182, "blue": 222, "purple": 285}  # degrees
# An outline is one straight side, mirrored and repeated round the centre: (points, the side's slant).
_SHAPES = {"circle": (60, np.pi / 60), "square": (4, np.pi / 4), "triangle": (3, np.pi / 3), "star": (5, 1.1)}
_GROUNDS = ["stripes", "checks", "dots", "waves"]
_CORNERS = {"top left": (-1, -1), "top right": (1, -1), "bottom right": (1, 1), "bottom left": (-1, 1)}
_SEEN_BY = [
    (list(_HUES), ["hue", "rgb"]),
    (list(_SHAPES), ["edges", "texture", "spectrum"]),
    (_GROUNDS, ["texture", "spectrum"]),
    (list(_CORNERS), ["layout"]),
]
_X, _Y = np.meshgrid(*2 * [np.arange(_SIZE, dtype=np.float32) - (_SIZE - 1) / 2])


def make_scenes(n: int = 2000, shared: float = 0.5, seed: int | None = 0) -> Dataset:
    """n pictures with 18 labels (colours, shapes, grounds, corners) and the six views of `image_views`.

    shared: how much the views share. Every picture has a hidden theme, and each choice in it follows
        the theme with this probability. At 0 colours, shapes, ground and corners are independent, so
        a label shows only in the views that `visibility` names. At 1 every view hints at every label.

    >>> scenes = make_scenes(10)
    >>> scenes.images.shape, scenes.visibility.shape
    ((10, 64, 64, 3), (18, 6))
    """
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"n is {n!r}; expected a whole number of pictures, at least 1.")
    if not 0 <= shared <= 1:
        raise ValueError(f"shared is {shared}; expected a number from 0 to 1.")
    rng = np.random.default_rng(seed)
    theme = rng.random((n, 1))

    def choose(options: int, *offsets: float) -> np.ndarray:
        """One choice per offset. Every option is equally likely, wherever the dial stands."""
        follows, free = rng.random((2, n, len(offsets)))
        return (options * np.where(follows < shared, (theme + offsets) % 1, free)).astype(int)

    colours, shapes = choose(len(_HUES), 0, 0.25), choose(len(_SHAPES), 0, 0.25)
    ground, corner = choose(len(_GROUNDS), 0), choose(4, 0)
    step = np.where(rng.random((n, 1)) < shared, 1, rng.integers(1, 4, (n, 1)))
    corners = np.hstack([corner, (corner + step) % 4])  # never the same corner twice

    images = np.empty((n, _SIZE, _SIZE, 3), np.uint8)
    for i in range(n):
        picture = _ground(_GROUNDS[ground[i, 0]], rng)
        for colour, shape, place in zip(colours[i], shapes[i], corners[i], strict=True):
            _paint(picture, list(_HUES)[colour], list(_SHAPES)[shape], list(_CORNERS)[place], rng)
        images[i] = (255 * picture.clip(0, 1) + 0.5).transpose(1, 2, 0)

    views = image_views(images)
    labels = [
        (chosen == option).any(axis=1)
        for chosen, (names, _) in zip((colours, shapes, ground, corners), _SEEN_BY, strict=True)
        for option in range(len(names))
    ]
    return Dataset(
        views,
        np.column_stack(labels),
        label_names=[name for names, _ in _SEEN_BY for name in names],
        name="scenes",
        images=images,
        visibility=np.array([np.isin(views.names, seeing) for names, seeing in _SEEN_BY for _ in names]),
    )


def _ground(kind: str, rng: np.random.Generator) -> np.ndarray:
    """(3, size, size). Every pattern is half light and half dark, lest a colour histogram tell them apart."""
    turn, frequency = rng.uniform(0, 2 * np.pi), 2 * np.pi / rng.uniform(5, 18)
    cos, sin = float(frequency * np.cos(turn)), float(frequency * np.sin(turn))
    u, v = cos * _X + sin * _Y + rng.uniform(0, 20), cos * _Y - sin * _X + rng.uniform(0, 20)
    if kind == "stripes":
        pattern = np.sin(u)
    elif kind == "checks":
        pattern = 1.7 * np.sin(0.707 * u) * np.sin(0.707 * v)
    elif kind == "dots":
        pattern = 0.8 * (np.cos(u) + 2 * np.cos(u / 2) * np.cos(0.866 * v) + 0.35)
    else:
        pattern = np.sin(u + rng.uniform(0.9, 1.6) * np.sin(0.6 * v))
    grain = rng.uniform(0.1, 2) * (rng.random(_X.shape, np.float32) - 0.5)
    light = 1 + rng.uniform(0.08, 0.18) * (np.tanh(2 * pattern) + grain)
    return _colour(rng.uniform(0, 360), rng.uniform(0.4, 0.85), rng.uniform(0.3, 0.55)) * light


def _paint(picture: np.ndarray, colour: str, shape: str, corner: str, rng: np.random.Generator) -> None:
    """Add one shape. Its area and brightness say nothing of which shape or colour it is."""
    points, slant = _SHAPES[shape]
    wedge = np.pi / points
    area = points * np.sin(wedge) * np.cos(slant) / np.cos(wedge - slant)  # with the tips at distance 1
    tip = rng.uniform(7, 10) * np.sqrt(np.pi / area)
    x, y = (side * min(rng.uniform(13, 19), 31 - 0.9 * tip) for side in _CORNERS[corner])
    turn = rng.uniform(0, 2 * np.pi)
    box = tuple(slice(max(int(32 + at - tip - 2), 0), int(32 + at + tip + 2)) for at in (y, x))
    dx, dy = _X[box] - x, _Y[box] - y
    from_tip = np.abs((np.arctan2(dx, -dy) + turn + wedge) % (2 * wedge) - wedge)
    inside = tip * np.cos(slant) - np.hypot(dx, dy) * np.cos(from_tip - slant)  # pixels from the outline
    cover = np.clip(inside + 0.5, 0, 1)  # a pixel on the outline is partly covered: no jagged edges
    paint = _colour(_HUES[colour] + rng.uniform(-10, 10), rng.uniform(0.4, 0.8), rng.uniform(0.72, 1))
    patch = picture[:, box[0], box[1]]
    patch += cover * (paint - patch)


def _colour(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(hsv_to_rgb(hue / 360 % 1, saturation, value), np.float32)[:, None, None]
