"""The trainer's commands, run as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path


def trainer(*words: object) -> str:
    command = [sys.executable, "-m", "trainer", *map(str, words)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def mean_errors(model: object, data: Path) -> dict[str, float]:
    """Each field's relative L2 error on the test shapes."""
    targets = json.loads(trainer("evaluate", model, data, "--json"))["errors"]["all"]["targets"]
    return {name: errors["mean"] for name, errors in targets.items()}
