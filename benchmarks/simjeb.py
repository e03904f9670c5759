"""Lay SimJEB's designs out for `trainer generate bracket --geometries`.

FOLDER holds the designs as ID.stl at any depth. TABLE has a row for each, with `id`, `split`
(train or test) and `designer_group`. Every eighth group of the training designs validates, for one
designer's entries are near copies.
"""

import argparse
import csv
import json
import shutil
from pathlib import Path

#: Training designs whose holes are not GE's. They would teach the model's trust that any hole is.
LEFT_OUT = ("115", "130", "271")
#: No test design is left out. This is what a user would pick on the one that asks.
PICKS = {
    "356": {
        "unit": "mm",
        "support": [
            "0,0,5.969",
            "52.047,1.581,5.969",
            "22.952,-147.43,5.969",
            "61.035,-146.27,5.969",
        ],
        "load-on": ["7.273,-59.736,38.608", "8.22,-88.189,38.608"],
    }
}
CREDIT = """The family `files` is SimJEB (Whalen, Beyene and Mueller 2021), laid out by
`benchmarks/simjeb.py`. Its designs are entries to GE's bracket challenge, and their designers are
credited on GrabCAD. The data set is reported to be under ODC-By, and the CAD to be for
non-commercial use. No designer is in two splits."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("folder", "table", "out"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    with options.table.open(newline="") as file:
        for design in (row for row in csv.DictReader(file) if row["id"] not in LEFT_OUT):
            validates = design["split"] == "train" and int(design["designer_group"]) % 8 == 0
            place = options.out / ("validation" if validates else design["split"])
            place.mkdir(parents=True, exist_ok=True)
            (path,) = options.folder.rglob(f"{design['id']}.stl")
            shutil.copy(path, place)
            if picks := PICKS.get(design["id"]):
                lines = (f"{name} = {json.dumps(value)}\n" for name, value in picks.items())
                (place / path.name).with_suffix(".toml").write_text("".join(lines))
    (options.out / "credit.txt").write_text(CREDIT)


if __name__ == "__main__":
    main()
