"""Outline files as people save them."""

import ezdxf
import numpy as np
import pytest

from argent import InputError
from argent.geometry.dxf import write_dxf
from argent.problems.cavity.shapes import EXAMPLES, from_sketch, read

CORNERS = [(10, 50), (10, 20), (30, 15), (50, 20), (50, 50)]
FITTED = [[0, 0], [0, -0.75], [0.5, -0.875], [1, -0.75], [1, 0]]


@pytest.fixture
def dxf(tmp_path):
    def save(draw, **options):
        document = ezdxf.new(setup=True)
        draw(document, document.modelspace())
        document.saveas(tmp_path / "part.DXF", **options)
        return read(str(tmp_path / "part.DXF"))

    return save


@pytest.fixture
def text(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content)
        return read(str(tmp_path / name))

    return save


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">{body}</svg>'


@pytest.mark.parametrize("form", ["asc", "bin"])
def test_loose_dxf_lines_join_and_annotations_are_passed_over(dxf, form):
    def draw(document, space):
        for index in (3, 0, 4, 2, 1, 1):  # out of order, and one twice
            space.add_line(*[CORNERS[index - 1], CORNERS[index]][:: (-1) ** index])
        space.add_text("POCKET A")
        space.add_linear_dim((0, 60), CORNERS[0], CORNERS[-1]).render()
        space.add_line((30, 0), (30, 70), dxfattribs={"linetype": "CENTER"})
        document.layers.add("old").off()
        space.add_circle((200, 200), 5, dxfattribs={"layer": "old"})

    shape = dxf(draw, fmt=form)
    np.testing.assert_allclose(shape.rings[0], FITTED)
    assert "(10, 50) to (50, 50)" in shape.notes[0]
    assert "scaled by 1/40" in shape.notes[0]


def test_dxf_arcs_and_blocks_keep_their_area(dxf):
    def draw(document, space):
        space.add_lwpolyline([(0, 0, 1), (20, 0, 0)], format="xyb", close=True)  # a half disc
        document.blocks.new("pin").add_ellipse((0, 0), (1, 0), 0.5)
        space.add_blockref("pin", (10, -5), dxfattribs={"xscale": 2, "yscale": 2})

    shape = dxf(draw)
    assert len(shape.rings) == 2
    assert shape.polygon.area == pytest.approx(np.pi * (50 - 2) / 400, rel=2e-3)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (
            lambda s: s.add_lwpolyline([(0, 0), (277, 0), (277, 190), (0, 190)], close=True),
            "sheet's frame",
        ),
        (lambda s: s.add_line((30, 15), (30, 40)), "baffle"),
        (lambda s: [s.add_circle((30, 35), radius) for radius in (3, 6)], "inside an obstacle"),
    ],
)
def test_a_doubtful_dxf_is_refused_rather_than_guessed(dxf, extra, cause):
    with pytest.raises(InputError, match=cause):
        dxf(lambda document, space: (space.add_lwpolyline(CORNERS, close=True), extra(space)))


def test_centre_marks_and_title_layers_are_passed_over(dxf):
    def draw(document, space):
        space.add_lwpolyline(CORNERS, close=True)
        space.add_circle((30, 35), 4)
        space.add_line((25, 35), (35, 35))
        space.add_line((30, 5), (30, 60))
        space.add_lwpolyline([(0, 0), (99, 0), (99, 9)], dxfattribs={"layer": "Title Block"})

    shape = dxf(draw)
    assert len(shape.rings) == 2
    assert "Ignored 2 centre" in shape.notes[-1]


def test_an_opened_outline_is_exported_where_it_lay(dxf, tmp_path):
    write_dxf(
        dxf(lambda document, space: space.add_lwpolyline(CORNERS, close=True)), tmp_path / "b.dxf"
    )
    np.testing.assert_allclose(
        ezdxf.readfile(tmp_path / "b.dxf").modelspace()[0].get_points("xy"), CORNERS
    )


def test_an_open_dxf_says_where(dxf):
    with pytest.raises(InputError, match=r"part.DXF: the outline is open.*\(10, 50\).*\(50, 50\)"):
        dxf(lambda document, space: space.add_lwpolyline(CORNERS))


def test_a_dxf_with_no_lines_is_empty(dxf):
    with pytest.raises(InputError, match="the outline is empty"):
        dxf(lambda document, space: space.add_text("nothing"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_exported_outline_reads_back(tmp_path, name):
    shape = from_sketch(EXAMPLES[name])
    write_dxf(shape, tmp_path / "out.dxf")
    again = read(str(tmp_path / "out.dxf"))
    assert again.polygon.hausdorff_distance(shape.polygon) < 1e-8
    assert again.notes == ()


def test_an_svg_is_read_the_right_way_up_through_its_transforms(text):
    body = (
        '<rect width="100" height="100" fill="white"/><text>title</text>'
        '<g transform="translate(5 5) scale(2)"><path d="M0 0 v15 l10 2.5 l10 -2.5 V0 z"/></g>'
        '<circle r="9" style="display:none"/>'
    )
    np.testing.assert_allclose(text("a.svg", svg(body)).rings[0], FITTED)


@pytest.mark.parametrize(
    "other",
    [
        '<rect width="100" height="100" fill="#f0f0f0"/>',
        '<rect width="100" height="100" fill="navy"/>',
        '<rect x="1" y="1" width="70" height="70" fill="white"/>',
        '<mask id="m"><rect width="99" height="99"/></mask>',
        '<symbol><rect width="9" height="9"/></symbol>',
        '<circle cx="30" cy="20" r="3" opacity="0"/><circle cx="20" cy="20" r="3" fill="none"/>',
    ],
)
def test_backgrounds_and_unseen_svg_elements_are_no_walls(text, other):
    shape = text("a.svg", svg(f'{other}<path d="M10 10 v30 l20 5 l20 -5 V10 z" stroke="red"/>'))
    np.testing.assert_allclose(shape.rings, [FITTED])


@pytest.mark.parametrize("end", ["1 0\n0 0\n", "1 0\n0 0\n\n", "1 0\n\n"])
def test_a_point_list_holds_obstacles_as_further_loops(text, end):
    shape = text("a.txt", f"0 0\n0 -1\n1 -1\n{end}.4 -.4\n.5 -.6\n.6 -.4\n")
    assert shape.polygon.area == pytest.approx(1 - 0.02)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "the file is empty"),
        ("a.csv", "x,y\n", "no row holds"),
        ("a.csv", "0,0\n1,-1\n0,-1\n1,0\n", "crosses itself"),
        ("a.csv", "0,0\n0,nan\n1,-1\n1,0\n", "line 2.*NaN"),
        ("a.csv", "0,0\n0,-1\n1,-1\n1 mm,0 mm\n", "line 4"),
        ("a.csv", "0,0\n0,-9\n9,-9\n9,0\n\n6,-4\n5,-6\n4,-4\n", "line 6 on may be an obstacle"),
        ("a.csv", "0,0\n0,-50\n1,-50\n1,0\n", "The limit is 20"),
        ("a.dxf", "0\nSECTION\n2\nENTITIES\n0\nLINE\n10", "cut off or damaged"),
        ("a.svg", "<svg><path d=", "cut off or damaged"),
        ("a.svg", svg('<path d="M0 0 v9 h9 v-9" fill="none"/>'), "the outline is open"),
        (
            "a.svg",
            svg('<rect width="9" height="9"/><rect x="20" width="5" height="5"/>'),
            "lies outside",
        ),
        ("a.step", "ISO-10303", "holds no outline"),
        ("big.csv", "0,0\n" * 2_600_000, "The limit is 10 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_by_name_and_cause(text, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        text(name, content)


@pytest.mark.parametrize(
    "name", ["1002_tray_bottom.DXF", "gizmoore_airfoil.svg", "polygon.svg", "uc.r2013b.dxf"]
)
def test_other_projects_outlines_open_and_predict(outside_data, model, name):
    shape = read(str(outside_data / "import/outlines" / name))
    assert shape.bounds[1, 1] == 0
    points = shape.sample(50, np.random.default_rng(0))
    assert np.isfinite(model.predict(shape, {}, points).fields["u"]).all()


@pytest.mark.parametrize(
    ("name", "cause"), [("broken_loop.dxf", "is open"), ("spline.DXF", "lies outside")]
)
def test_other_projects_unusable_outlines_say_why(outside_data, name, cause):
    with pytest.raises(InputError, match=cause):
        read(str(outside_data / "import/outlines" / name))
