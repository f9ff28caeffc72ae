"""Corel5k and its folds as the V2L authors publish them: downloaded once, verified and cached."""

import hashlib
import os
from pathlib import Path
from typing import Any

from ..._files import atomic_write
from ..dataset import Dataset
from .common import Reading, naming
from .matlab import read_matlab

URL = "https://raw.githubusercontent.com/justsmart/DICNet/ab595a71faa8cf50cf31b69d41e56c377567e14f/data/corel5k/"
DATA = "corel5k_six_view.mat"
FOLDS = "corel5k_six_view_MaskRatios_0.5_LabelMaskRatio_0.5_TraindataRatio_0.7.mat"
BLOB_IDS = {
    DATA: "a89c2af569311662acb3770a0839fadaa71ab259",
    FOLDS: "5de7fab1561268f91b1c26789fabdcacd9b41661",
}


def read_corel5k(name: str, reading: Reading, *, cache: Any = None, progress: bool = True) -> Dataset:
    import pooch

    folder = Path(cache or os.environ.get("V2L_CACHE") or pooch.os_cache("v2l_lite")).expanduser().absolute()
    folder.mkdir(parents=True, exist_ok=True)
    wanted = [
        file
        for file in BLOB_IDS
        if not (folder / file).is_file() or _blob_id(folder / file) != BLOB_IDS[file]
    ]
    while wanted:
        file = wanted[0]
        try:
            with atomic_write(folder / file) as draft:
                pooch.HTTPDownloader(progress, chunk_size=1 << 16, timeout=(3, 30))(URL + file, draft, None)
                draft.flush()
                if _blob_id(Path(draft.name)) != BLOB_IDS[file]:
                    raise OSError("the reply is cut off or corrupt: its checksum is wrong")
        except OSError as error:  # which includes every error of `requests`
            stale = "The copy there has the wrong checksum. " if (folder / file).exists() else ""
            raise OSError(
                f"Could not download {file}. Try again, or fetch\n"
                + "".join(f"    {URL}{file}\n" for file in wanted)
                + f"and put the file(s), under the same name, in\n    {folder}\n{stale}The cause: {error}"
            ) from None
        wanted.pop(0)
    with naming(folder / DATA):
        data = read_matlab(folder / DATA, reading, views="X", labels="label")
    data.name, data.folds = name, folder / FOLDS
    return data


def _blob_id(path: Path) -> str:
    """The checksum that git gives a file."""
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest()
