"""Build, grade and export the assignments. Run from the repository's root; see docs/teaching.md."""

import argparse
import sys
from pathlib import Path

try:
    from .build import build
    from .export import export
    from .grade import grade
    from .masters import ROOT, find_masters
except ModuleNotFoundError as error:
    sys.exit(f'{error}. Install the extras: pip install -e ".[course,grading]"')


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.coursework", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("build", help="write student copies, solutions and autograder zips")
    command.add_argument("assignments", nargs="*", help="numbers or names (default: all)")
    command.add_argument("--out", type=Path, default=ROOT / "build" / "coursework", help="for the last two")
    command.add_argument("--no-check", action="store_true", help="do not run the solutions against the tests")

    command = commands.add_parser("grade", help="grade a folder of submissions; this runs their code as you")
    command.add_argument("assignment", help="its number or name")
    command.add_argument("folder", type=Path)
    command.add_argument(
        "--out", type=Path, default=Path("grades.csv"), help="a new file (default: grades.csv)"
    )
    command.add_argument("--timeout", type=float, default=600, help="seconds per submission (default: 600)")

    command = commands.add_parser("export", help="write a Binder-ready course without masters or solutions")
    command.add_argument("folder", type=Path, help="a new or empty folder")
    command.add_argument("assignments", nargs="*", help="those to release (default: all)")

    options = parser.parse_args(arguments)
    try:
        if options.command == "build":
            build(find_masters(options.assignments), options.out, check=not options.no_check)
        elif options.command == "grade":
            grade(find_masters([options.assignment])[0], options.folder, options.out, options.timeout)
        else:
            export(find_masters(options.assignments), options.folder)
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
