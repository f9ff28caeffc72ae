"""Saving: atomic writes, and versioned archives of arrays that hold no pickled code."""

import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np


@contextmanager
def atomic_write(path: str | Path) -> Iterator[IO[bytes]]:
    """A file that replaces `path` only once it is whole."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        with open(draft, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_archive(
    path: str | Path, kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, Any]
) -> None:
    """Write an .npz file whose member `header` is JSON that names the kind and the format version."""
    text = json.dumps(
        {"format": f"v2l_lite {kind}", "version": version, **header}, default=lambda x: x.tolist()
    )
    with atomic_write(path) as file:
        np.savez(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_archive(path: str | Path, kind: str, version: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and the arrays of a file from `write_archive`, of format `version` or older."""
    with open(Path(path).expanduser(), "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                header = json.loads(archive["header"].tobytes())
                found, found_version = header["format"], int(header["version"])
                readable = found == f"v2l_lite {kind}" and found_version <= version
                arrays = {name: archive[name] for name in archive.files if readable and name != "header"}
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            OSError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise ValueError(
                f"{path} is truncated, damaged or not a v2l_lite {kind} file ({error})."
            ) from error
    if found != f"v2l_lite {kind}":
        raise ValueError(f"{path} is a {found} file; expected a v2l_lite {kind} file.")
    if found_version > version:
        raise ValueError(
            f"{path} has format version {found_version}, newer than the {version} that this v2l_lite reads. "
            "Upgrade v2l_lite."
        )
    return header, arrays
