import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2]))  # for `tools`, which is not installed


@pytest.fixture(scope="session")
def assignments():
    """What Otter makes of each master, by name."""
    from tools.coursework.masters import find_masters, read_master

    return {path.stem: read_master(path) for path in find_masters([])}
