import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argent import InputError
from argent.point_table import read_points

POINTS = [[0.0, 0.0], [0.25, -1.5], [1.0, -0.5]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "points.csv"

    def written(text, encoding="utf-8", limit=100):
        path.write_bytes(text.encode(encoding))
        return read_points(path, ("x", "y"), limit).tolist()

    return written


@given(
    points=st.lists(
        st.tuples(*[st.floats(-500, 500).map(lambda v: round(v, 5))] * 2), min_size=3, max_size=8
    ),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    header=st.sampled_from([(), ("x", "y"), ("X (mm)", "Y (mm)")]),
    title=st.sampled_from(["", "Pocket, rev. B", "Größe"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_every_way_of_saving_gives_the_same_points(
    read, points, marks, header, title, newline, encoding
):
    separator, decimal = marks
    rows = [separator.join(f"{v:.5f}".replace(".", decimal) for v in point) for point in points]
    text = newline.join([title, separator.join(header), *rows, ""])
    np.testing.assert_allclose(read(text, encoding), points, atol=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "y,name,x\n0,a,0\n-1.5,b,0.25\n-0.5,c,1\n",
        '"x","y"\n"0","0"\n"0,25","-1,5"\n,\n"1","-0,5"\n',
        "0;0\n0,25;(1,5)\n1;(0,5)\n",
        "1 0 0\n2 .25 -1.5\n3 1 -.5\n",
        "0,0,7\n0.25,-1.5,7\n1,-0.5,7\n",
        "# made by hand\n(0, 0)\n(2.5e-1, −1.5)\n(1, -0.5)\nEnd of list\n",
    ],
)
def test_columns_are_found_by_name_or_by_kind(read, text):
    assert read(text) == POINTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,0\n1,abc\n2,2\n", "line 2: 'abc' is not a number"),
        ("x,y\n0,0\n1,\n2,2\n", "line 3: a value is missing"),
        ("0,0\n1,1\nsee below\n2,2\n", "line 3"),
        ("x,y\n0,5,1,5\n0,2,1,2\n", "decimal commas"),
        ("x,y\n0,0\n#DIV/0!,1\n2,2\n", "line 3: '#DIV/0!' is not a number"),
        ("#N/A,1\n0,0\n2,2\n", "line 1"),
        ("x;y\n1.250;3\n2;4\n", "may be 1250"),
        ("0,0,5\n4,1,2\n2,2,9\n", "3 columns"),
        ("0,0\n" * 101, "more than 100 points"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_table_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
