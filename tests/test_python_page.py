import re
from pathlib import Path


def test_the_examples_of_the_python_page_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert 0 < names["compare"](names["answer"], names["truth"])["u"]["relative_l2"] < 0.01
    assert len(names["study"].column("lid_drag")) == 4
