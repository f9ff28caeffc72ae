"""The ways in: the demo, the wheel, a git install, conda and Binder."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from v2l_lite.__main__ import main

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_demo_reaches_its_target_on_digits(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["demo"])
    printed = capsys.readouterr().out
    assert re.search(r"AP +1-HL +1-RL +AUC +1-OE +1-Cov", printed)
    v2l, frequency = (
        float(re.search(rf"^{name} +(\S+)", printed, re.M)[1]) for name in ("V2L", "label frequency")
    )
    assert v2l >= 0.97 and frequency < 0.6
    with Image.open("relevance.png") as picture:
        assert len(picture.getcolors(2**24)) > 100


@pytest.mark.parametrize("arguments", ["demo absent.mat", "demo --set beta=-1", "demo --out absent/map.png"])
def test_the_command_line_names_a_fault(arguments):
    with pytest.raises(SystemExit, match="error: .*(absent|beta)"):
        main(arguments.split())


def test_conda_and_binder_have_the_packages_dependencies():
    environment = (ROOT / "environment.yml").read_text()
    assert (ROOT / "binder/environment.yml").read_text() == environment
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    environment = environment.replace("pytorch-cpu", "torch").replace("matplotlib-base", "matplotlib")
    for requirement in project["dependencies"] + extras["course"] + extras["grading"]:
        assert f"- {requirement}\n" in environment


@pytest.mark.parametrize("url", ["git@github.com:owner/course.git", "https://github.com/owner/course"])
def test_badges_are_written_from_the_remote(tmp_path, url):
    shutil.copy(ROOT / "README.md", tmp_path)
    run("git", "init", "-b", "main", cwd=tmp_path)
    run("git", "remote", "add", "origin", url, cwd=tmp_path)
    for _ in range(2):
        run(sys.executable, ROOT / "tools/badges.py", cwd=tmp_path)
    link = "mybinder.org/v2/gh/owner/course/main?urlpath=lab/tree/notebooks/00_start_here.ipynb"
    assert (tmp_path / "README.md").read_text().count(link) == 1


def test_links_in_the_docs_resolve():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo_outside_the_checkout(tmp_path, route):
    source, site = f"git+{ROOT.as_uri()}", tmp_path / "site"
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        source = next(tmp_path.glob("*.whl"))
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    probe = "from v2l_lite import studies; print(studies.__file__, len(studies.stored('comparison_digits')))"
    assert run(sys.executable, "-c", probe, **options).startswith(str(site))
    assert "label frequency" in run(
        sys.executable, "-m", "v2l_lite", "demo", "--set", "max_epochs=2", **options
    )
    assert (tmp_path / "relevance.png").exists()
