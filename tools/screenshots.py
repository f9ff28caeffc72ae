"""Photograph a stored notebook as JupyterLab shows it, and report mathematics that does not typeset.

python tools/screenshots.py notebooks/02_the_information_bottleneck.ipynb OUTDIR

Needs Chromium or Chrome, on PATH or named by V2L_CHROMIUM, and no network.
"""

import argparse
import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

PATIENCE = 240  # seconds
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # render the cells off screen too
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
# An undefined command is no error to MathJax: it is set in red.
BAD_MATHEMATICS = """() => [...document.querySelectorAll('mjx-merror, mjx-mtext[style*="red"]')].map(node =>
    (node.getAttribute('data-mjx-error') ?? 'undefined command') + ' in: '
    + node.closest('.jp-RenderedMarkdown').innerText.slice(0, 80))"""
STRAY_DOLLARS = """() => [...document.querySelectorAll('.jp-RenderedMarkdown :is(p, li, td, th)')]
    .filter(node => node.textContent.includes('$'))
    .map(node => 'not typeset: ' + node.textContent.slice(0, 80))"""


def find_chromium():
    names = [os.environ["V2L_CHROMIUM"]] if "V2L_CHROMIUM" in os.environ else []
    names = names or ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def jupyterlab(folder):
    """Serve `folder` on loopback, apart from the user's own settings. Yields the address and the token."""
    home, token = folder / ".jupyter", secrets.token_hex()
    for name, values in SETTINGS.items():
        path = home / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    environment |= dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"], str(home))
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--port=0", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=environment | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not list(home.glob("jpserver-*-open.html")):  # written just after the server's own record
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
            time.sleep(0.2)
        yield json.loads(next(home.glob("jpserver-*.json")).read_text())["url"], token
    finally:
        server.terminate()
        server.wait()


@contextlib.contextmanager
def open_notebook(notebook, height=1900):
    """A Playwright page on which JupyterLab has a throwaway copy of `notebook` open."""
    if not (chromium := find_chromium()):
        raise OSError("No Chromium found: put it on PATH, or set V2L_CHROMIUM.")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(notebook, folder)
        with jupyterlab(Path(folder)) as (url, token), sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1200, "height": height})
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(f"{url}doc/tree/{notebook.name}?token={token}")
            page.wait_for_selector(".jp-Notebook .jp-RenderedMarkdown")
            page.wait_for_selector("#jupyterlab-splash", state="detached")
            page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
            yield page
            browser.close()


def photograph(notebook, folder):
    """Write the pictures, with hints and solutions unfolded, and return the faults in the mathematics."""
    n_cells = len(json.loads(notebook.read_text(encoding="utf-8"))["cells"])
    folder.mkdir(parents=True, exist_ok=True)
    with open_notebook(notebook) as page:
        page.wait_for_function(f"document.querySelectorAll('.jp-Cell .jp-InputArea').length >= {n_cells}")
        for _ in range(20):  # MathJax works through the cells in the background
            page.wait_for_timeout(1000)
            if not page.evaluate(STRAY_DOLLARS):
                break
        page.evaluate("document.querySelectorAll('.jp-Notebook details').forEach(node => node.open = true)")
        panel = page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer")
        last, box = page.locator(".jp-Cell").last, panel.bounding_box()
        for number in range(1, 100):
            page.wait_for_timeout(500)
            page.screenshot(path=folder / f"{notebook.stem[:2]}_{number:02}.png", clip=box)
            end = last.bounding_box()
            if end["y"] + end["height"] <= box["y"] + box["height"]:
                break
            panel.evaluate("node => node.scrollBy(0, node.clientHeight - 60)")
        print(f"{number} pictures in {folder}")
        return page.evaluate(BAD_MATHEMATICS) + page.evaluate(STRAY_DOLLARS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("outdir", type=Path)
    arguments = parser.parse_args()
    faults = photograph(arguments.notebook, arguments.outdir)
    print("\n".join(faults) or "No faults in the mathematics.")
    sys.exit(bool(faults))
