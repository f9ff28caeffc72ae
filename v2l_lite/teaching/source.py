"""The package's own source, shown in a notebook, so that a lesson cannot drift from the code."""

import inspect
import textwrap
from typing import Any


def show_source(*objects: Any) -> None:
    """Display the source of functions, methods, classes or modules, each under the name of its module."""
    from IPython.display import Markdown, display

    blocks, previous = [], None
    for item in objects:
        module = getattr(item, "__module__", item.__name__)
        heading = f"# {module}\n" if module != previous else ""
        blocks.append(heading + textwrap.dedent(inspect.getsource(item)))
        previous = module
    # JupyterLab and GitHub both highlight a Markdown fence, in the reader's own theme.
    display(Markdown("````python\n" + "\n\n".join(blocks) + "````"))
