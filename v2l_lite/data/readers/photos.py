"""Photos in a folder or a zip file, with or without a label table."""

import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from .._arrays import listing
from ..dataset import Dataset
from ..images import image_views
from ..views import Views
from .common import Reading, natural
from .sheet import with_labels
from .tables import find_labels, listed, match_ids, read_labels, view_files

_PHOTOS = (
    ".jpg",
    ".jpeg",
    ".png",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".webp",
    ".pgm",
    ".ppm",
    ".heic",
    ".avif",
)
_SIDE = 64  # of the small copies kept for display


def holds_photos(folder: Path, labels: Any) -> bool:
    """A plot among tables does not make a folder one of photos, nor a table among photos the reverse."""
    tables = len(view_files(folder, labels))
    photos = sum(map(_is_photo, _walk(folder)))
    return photos > 2 * tables or (not tables and _only_zip(folder) is not None)


def read_photos(
    path: Path,
    reading: Reading,
    *,
    labels: Any = None,
    progress: bool = True,
    encoding: Any = None,
    sheet: Any = None,
) -> Dataset:
    from tqdm.auto import tqdm

    label_file = find_labels(path if path.is_dir() else path.parent, labels)
    with ExitStack() as stack:
        names = list(_walk(path)) if path.is_dir() else []
        root: Any = path
        if not any(map(_is_photo, names)):
            try:
                archive = stack.enter_context(zipfile.ZipFile(_only_zip(path) or path))
            except (zipfile.BadZipFile, NotImplementedError) as error:
                raise ValueError(f"It is damaged or not a zip file ({error}).") from error
            reading.check(max((member.file_size for member in archive.infolist()), default=0))
            names = [name for name in archive.namelist() if name[-1:] != "/" and "/." not in f"/{name}"]
            root = zipfile.Path(archive)
        others = [name for name in names if not _is_photo(name) and not name.casefold().startswith("labels.")]
        others = [name for name in others if label_file is None or name != label_file.name]
        reading.left_out(
            "the files that are not photos (labels= names a label table, views= other tables)", others
        )
        ids = names = sorted(filter(_is_photo, names), key=natural)
        if not names:
            raise ValueError("It holds no photos.")
        target = None
        if label_file is not None:
            target, ids = read_labels(label_file, reading, None, encoding, sheet)
            names = _match(ids, names, label_file, reading)
        reading.take(len(names) * (3 * _SIDE**2 + 2000))  # the small copy and the six views
        small = np.empty((len(names), _SIDE, _SIDE, 3), np.uint8)

        def photos() -> Iterator[Any]:
            for i, name in enumerate(tqdm(names, unit="photo", disable=not progress)):
                photo, small[i] = _open(root / name, reading)
                yield photo

        views = Views(image_views(photos()), ids=ids)
    return with_labels(views, target, path.resolve().stem, small)


def _match(ids: list[str], names: list[str], label_file: Path, reading: Reading) -> list[str]:
    """The photo of each id, which is its path or its file name, with or without the ending."""
    paths, wanted = [PurePosixPath(name) for name in names], [name.replace("\\", "/") for name in ids]
    rows = np.full(len(ids), -1)
    forms = (names, [str(p.with_suffix("")) for p in paths], [p.name for p in paths], [p.stem for p in paths])
    for form in forms:
        times, found = Counter(form), match_ids(wanted, form)
        for i in np.flatnonzero((rows < 0) & (found >= 0)):
            if times[form[found[i]]] > 1:
                both = [name for name, key in zip(names, form, strict=True) if key == form[found[i]]]
                raise ValueError(
                    f"The id {ids[i]!r} of {label_file.name} fits {listing(both)}. Give its whole path."
                )
            rows[i] = found[i]
    if absent := [ids[i] for i in np.flatnonzero(rows < 0)]:
        raise ValueError(f"{len(absent)} id(s) of {label_file.name} have no photo: {listing(absent)}.")
    if twice := [names[row] for row, times in Counter(rows).items() if times > 1]:
        raise ValueError(f"{label_file.name} has more than one row for {listing(twice)}.")
    unused = [names[k] for k in np.setdiff1d(range(len(names)), rows)]
    reading.left_out(f"{len(unused)} photo(s) that {label_file.name} does not list", unused)
    return [names[row] for row in rows]


def _open(file: Any, reading: Reading) -> tuple[Any, np.ndarray]:
    """A photo and a small copy of it."""
    from PIL import Image, ImageOps

    try:
        with file.open("rb") as stream, Image.open(stream) as photo:
            reading.check(24 * photo.width * photo.height)  # four channels, as bytes and as float32
            photo.load()
            small = ImageOps.exif_transpose(photo)
    except Exception as error:  # each of Pillow's decoders has its own kinds
        kind = ValueError if "max_bytes" in str(error) else OSError
        raise kind(f"The photo {file} cannot be read. {error}") from error
    if small.mode.startswith(("I", "F")):  # converting would clip 16-bit and float pictures
        pixels = np.asarray(small, np.float32)
        small = Image.fromarray(255 * pixels / max(pixels.max(), 1e-6))
    small = small.convert("RGBA").resize((_SIDE, _SIDE), Image.Resampling.HAMMING)
    return photo, np.asarray(Image.alpha_composite(Image.new("RGBA", small.size, "white"), small))[:, :, :3]


def _walk(folder: Path, prefix: str = "") -> Iterator[str]:
    for file in listed(folder):
        yield from _walk(file, f"{prefix}{file.name}/") if file.is_dir() else [prefix + file.name]


def _is_photo(name: str) -> bool:
    return name.lower().endswith(_PHOTOS)


def _only_zip(folder: Path) -> Path | None:
    files = [file for file in listed(folder) if file.suffix.lower() == ".zip"] if folder.is_dir() else []
    return files[0] if len(files) == 1 else None
