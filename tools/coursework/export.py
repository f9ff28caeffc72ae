"""A copy of the course for students. Only what is listed here is copied, so nothing private can slip in."""

import re
import shutil
from pathlib import Path

from .masters import ROOT, copy_package, read_master

PUBLIC = [
    "LICENSE",
    "pyproject.toml",
    "constraints.txt",
    "environment.yml",
    "binder/*",
    "notebooks/[0-9][0-9]_*.ipynb",
    "docs/**/*.md",
    "docs/**/*.png",
    "docs/**/*.svg",
    "tools/badges.py",
]
FOR_STAFF = {"teaching.md", "development.md"}
README = """# A course on V2L

Multi-label prediction from several views, when some views and some labels are missing.

<!-- badges -->
<!-- /badges -->

Binder keeps nothing: download your work before you leave. On your own computer, with Python 3.11 or newer:

```sh
python3 -m venv .venv
.venv/bin/pip install -c constraints.txt -e ".[course,grading]"
.venv/bin/jupyter lab
```

## Lessons

{lessons}

## Assignments

{assignments}
"""


def export(masters: list[Path], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OSError(f"{folder} is not an empty folder. Export into a new one.")
    if folder.resolve().is_relative_to(ROOT / "v2l_lite"):
        raise ValueError(f"{folder} lies in the package that is to be copied. Export somewhere else.")
    # From the masters, since the student copies on disk may be stale, or have been worked in.
    assignments = [read_master(master) for master in masters]
    files = [path for pattern in PUBLIC for path in ROOT.glob(pattern) if path.is_file()]

    for path in files:
        if path.name not in FOR_STAFF:
            target = folder / path.relative_to(ROOT)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)  # keeps binder/start executable
    copy_package(folder)
    (folder / "notebooks" / "assignments").mkdir()
    for assignment in assignments:
        (folder / "notebooks" / "assignments" / f"{assignment.name}.ipynb").write_bytes(
            assignment.student.encode()
        )
    for page in [*folder.glob("notebooks/*.ipynb"), *folder.glob("docs/**/*.md")]:
        _unlink_withheld(page, folder)
    lists = {"lessons": _links(folder, "notebooks"), "assignments": _links(folder, "notebooks/assignments")}
    (folder / "README.md").write_text(README.format(**lists), encoding="utf-8")
    (folder / ".gitignore").write_text(".venv/\n__pycache__/\n*.egg-info/\n.ipynb_checkpoints/\n.OTTER_LOG\n")
    print(f"Wrote the course, with {len(assignments)} assignment(s), to {folder}")


def _unlink_withheld(page: Path, folder: Path) -> None:
    """A link to a file that was left out, such as an assignment not yet released, becomes plain text."""
    original = ROOT / page.parent.relative_to(folder)

    def replace(link: re.Match[str]) -> str:
        withheld = (original / link[2]).exists() and not (page.parent / link[2]).exists()
        return link[1] if withheld else link[0]

    text = page.read_text(encoding="utf-8")
    page.write_bytes(re.sub(r"\[([^][\n]*)\]\(([\w./-]+)(?:#[\w-]*)?\)", replace, text).encode())


def _links(folder: Path, inside: str) -> str:
    lines = []
    for path in sorted((folder / inside).glob("*.ipynb")):
        title = re.search(r'"# ((?:Assignment )?\d+\. .*?)(\\n)?",?\n', path.read_text(encoding="utf-8"))
        lines.append(f"- [{title[1] if title else path.stem}]({inside}/{path.name})")
    return "\n".join(lines)
