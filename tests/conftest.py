import os
from pathlib import Path

import pytest
import torch

os.environ.setdefault("MPLBACKEND", "Agg")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def real_data():
    """The folder of other people's data, which may not be redistributed (see docs/development.md)."""
    folder = Path(os.environ.get("V2L_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs data that cannot be redistributed; set V2L_TEST_DATA to its folder")
    return folder
