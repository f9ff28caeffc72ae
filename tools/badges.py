"""Write the README's Binder and test badges from the git remote: python tools/badges.py [REMOTE]"""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote


def git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=False).stdout.strip()


def main(remote: str = "origin") -> None:
    found = re.search(r"github\.com[:/]([\w.-]+/[\w.-]+?)(\.git)?/?$", git("remote", "get-url", remote))
    if not found:
        sys.exit(f"The remote {remote!r} is not a GitHub repository. Add one with `git remote add`.")
    repository, branch = found[1], quote(git("branch", "--show-current") or "HEAD", safe="")
    launch = (
        f"https://mybinder.org/v2/gh/{repository}/{branch}?urlpath=lab/tree/notebooks/00_start_here.ipynb"
    )
    workflow = f"https://github.com/{repository}/actions/workflows/test.yml"
    badges = f"[![Binder](https://mybinder.org/badge_logo.svg)]({launch})\n"
    badges += f"[![test]({workflow}/badge.svg)]({workflow})\n"
    readme = Path(git("rev-parse", "--show-toplevel"), "README.md")
    place = re.compile(r"(?<=<!-- badges -->\n).*?(?=<!-- /badges -->)", re.DOTALL)
    text, count = place.subn(badges, readme.read_text(encoding="utf-8"))
    if not count:
        sys.exit("README.md needs the lines <!-- badges --> and <!-- /badges -->.")
    readme.write_text(text, encoding="utf-8")
    print(launch)


if __name__ == "__main__":
    main(*sys.argv[1:])
