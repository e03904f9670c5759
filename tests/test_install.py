"""The product as users get it, away from the checkout. The dependencies are those already here."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def output(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a new commit, so that the test covers what is not yet committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in output("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    anyone = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=no")
    for words in (("init",), ("add", "."), (*anyone, "commit", "-m", "Copy")):
        output("git", *words, cwd=folder)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_predicts_outside_the_checkout(repository, tmp_path, kind):
    pip, target, source = (
        (sys.executable, "-m", "pip"),
        tmp_path / "site",
        f"git+{repository.as_uri()}",
    )
    if kind == "wheel":
        output(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
        assert source.stat().st_size < 25e6
    output(*pip, "install", "--no-deps", "--no-build-isolation", "--target", target, source)
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}

    where = "import argent_app.window as w, trainer.cli as t, argent.shipped as s"
    where += "; print(w.__file__, t.__file__, s.locate('cavity'), sep='\\n')"
    assert all(
        Path(p).is_relative_to(target)
        for p in output(sys.executable, "-c", where, **away).splitlines()
    )
    sources = {
        p.relative_to(repository)
        for name in ("argent", "argent_app", "trainer")
        for p in (repository / name).rglob("*.py")
    }
    assert all((target / path).exists() for path in sources)
    command = shutil.which("argent", path=target / "bin")
    facts = json.loads(
        output(command, "predict", "cavity", "cavity:1,0,0", "--set", "Re=1000", "--json", **away)
    )
    assert facts["quantities"]["vortex_x"] == pytest.approx(0.5308, abs=0.01)
