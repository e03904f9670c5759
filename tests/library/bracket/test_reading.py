"""Solids as CAD programs export them."""

import zipfile

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from manifold3d import Manifold
from netgen import occ
from scipy.spatial.transform import Rotation

from argent import InputError
from argent.geometry.shape import Choices
from argent.geometry.solid import as_manifold, from_manifold
from argent.geometry.solid_files import UNITS, read_part
from argent.geometry.surface import Surface
from argent.problems.bracket import PROBLEM
from argent.problems.bracket.pattern import BOLTS, PIN
from argent.problems.bracket.shapes import read


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("solids")


def opened(folder, mesh, name="part.stl", **choices):
    mesh.export(folder / name)
    return read(str(folder / name), Choices(**choices))


def middles(solid):
    held = [name for name in solid.regions if name.startswith("support")]
    return np.array([solid.region(name).middle for name in (*held, "load")])


INTERFACES = [*([x, y, 4] for x, y in BOLTS), PIN]


@settings(max_examples=20)
@given(
    st.integers(0, 999),
    st.sampled_from(["mm", "m", "in"]),
    st.sampled_from([10, 24, 90]),
    st.booleans(),
)
def test_interfaces_unit_and_pose_are_found_in_any_pose(folder, bracket, seed, unit, sides, finer):
    turn, shift = Rotation.random(rng=seed).as_matrix(), np.array([300.0, -20, 70])
    mesh = bracket(sides).subdivide() if finer else bracket(sides)
    mesh.vertices = (mesh.vertices @ turn.T + shift) / UNITS[unit]
    solid = opened(folder, mesh)
    assert f"taken as {unit}" in solid.notes[0]
    np.testing.assert_allclose((middles(solid) - shift) @ turn, INTERFACES, atol=0.02)
    inputs = PROBLEM.checked_inputs({"load": "Horizontal"}, solid.axes)
    np.testing.assert_allclose(
        [inputs[n] for n in ("Fx", "Fy", "Fz")], -37_809.9 * turn[:, 0], atol=5
    )


@pytest.mark.parametrize("name", ["a.STL", "a.obj", "a.ply", "a.3mf", "text.stl", "header.stl"])
def test_every_mesh_format_gives_the_same_solid(folder, bracket, name):
    mesh, path = bracket(), folder / name
    mesh.export(path, "stl_ascii" if name == "text.stl" else None)
    if name == "header.stl":
        path.write_bytes(b"solid part".ljust(80) + path.read_bytes()[80:])
    solid = read(str(path))
    assert solid.volume == pytest.approx(mesh.volume, rel=1e-5)
    np.testing.assert_allclose(middles(solid), INTERFACES, atol=0.02)


def test_a_declared_unit_is_taken_and_can_be_overruled(folder):
    trimesh.creation.box((1, 2, 3)).export(folder / "mm.3mf")
    with zipfile.ZipFile(folder / "mm.3mf") as old, zipfile.ZipFile(folder / "in.3mf", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"millimeter", b"inch"))
    for unit, scale in ((None, 25.4), ("Centimetres", 10)):
        picks = {"supports": [f"0,0,{-1.5 * scale}"], "load_on": [f"0,0,{1.5 * scale}"]}
        assert read(str(folder / "in.3mf"), Choices(unit, **picks)).volume == pytest.approx(
            6 * scale**3
        )


@pytest.mark.parametrize(("prefix", "unit"), [(".MILLI.", "mm"), ("$", "m")])
def test_step_keeps_its_unit_and_its_holes(folder, prefix, unit):
    path = folder / "part.step"
    (occ.Box((0, 0, 0), (4, 2, 1)) - occ.Cylinder((1, 1, -1), occ.Z, r=0.4, h=3)).WriteStep(
        str(path)
    )
    path.write_text(path.read_text().replace(".MILLI.", prefix))
    s = UNITS[unit]
    solid = read(
        str(path), Choices(supports=[f"{s},{s},{s / 2}"], load_on=[f"{4 * s},{s},{s / 2}"])
    )
    assert solid.volume == pytest.approx((8 - 0.16 * np.pi) * s**3, rel=2e-3)
    areas = [solid.surface.areas[faces].sum() / s**2 for faces in solid.regions.values()]
    assert areas == pytest.approx([0.8 * np.pi, 2], rel=0.01)


def test_both_lugs_are_loaded_when_a_saddle_joins_their_bores(folder, bracket):
    body = as_manifold(Surface.of(bracket().vertices, bracket().faces))
    bore = Manifold.cylinder(60, 9.55, quality=24, center=True).rotate((90, 0, 0)).translate(PIN)
    saddle = from_manifold(
        body + (Manifold.cube((6, 22, 30), True).translate(PIN - (0, 0, 21)) - bore)
    )
    loaded = opened(folder, trimesh.Trimesh(saddle.vertices, saddle.faces)).region("load")
    assert loaded.bounds[:, 1] == pytest.approx([PIN[1] - 18, PIN[1] + 18], abs=0.01)


def test_small_faults_are_mended_and_named(folder, bracket):
    mesh = bracket().subdivide()
    triangles, smallest = mesh.triangles.copy(), mesh.area_faces.argmin()
    triangles[5:8] = triangles[5:8, ::-1]
    triangles[mesh.area_faces.argmax(), 0] += 0.002
    crumb = trimesh.creation.box((0.1, 0.1, 0.1)).triangles + 200
    triangles = np.concatenate([np.delete(triangles, smallest, axis=0), triangles[20:22], crumb])
    faces = np.arange(3 * len(triangles)).reshape(-1, 3)
    solid = opened(folder, trimesh.Trimesh(triangles.reshape(-1, 3), faces, process=False))
    assert solid.volume == pytest.approx(mesh.volume, rel=1e-4)
    for mend in ("2 doubled", "joining 1 pair", "1 loose crumb", "3 flipped", "Filled 1 hole"):
        assert mend in " ".join(solid.notes)


def test_a_hollow_stays_hollow_even_inside_out(folder):
    hollow = trimesh.creation.box((2, 2, 2))
    hollow.invert()
    mesh = trimesh.creation.box((4, 4, 4)) + hollow
    mesh.invert()
    mesh.export(folder / "hollow.stl")
    assert read_part(folder / "hollow.stl").surface.volumes.sum() == pytest.approx(56)


def test_in_an_assembly_the_user_picks_the_body(folder, bracket):
    def with_block(z):
        return bracket() + trimesh.creation.box((20, 20, 20)).apply_translation((40, -75, z))

    with pytest.raises(InputError, match=r"2 bodies.*1: 105 × 175 × 62; 2: 20 × 20 × 20"):
        opened(folder, with_block(50))
    with pytest.raises(InputError, match="2 disconnected pieces"):
        opened(folder, with_block(50), body="all")
    assert opened(folder, with_block(50), body="1").volume == pytest.approx(bracket().volume)
    assert opened(folder, with_block(20), body="1,2").volume == pytest.approx(
        bracket().volume + 7200
    )


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({}, "declares no unit.*10 × 20 × 30"),
        ({"unit": "furlong"}, "no unit 'furlong'"),
        ({"unit": "mm"}, "no supports or load"),
        ({"unit": "mm", "supports": ["5,0"], "load_on": ["5,0,0"]}, "'5,0' is no point"),
        ({"unit": "mm", "supports": ["9,0,0"], "load_on": ["5,0,0"]}, "4 mm from the part"),
        ({"unit": "mm", "supports": ["5,1,0"], "load_on": ["5,0,0"]}, "both a support and loaded"),
    ],
)
def test_a_part_that_is_no_bracket_asks_for_what_is_missing(folder, choices, cause):
    with pytest.raises(InputError, match=cause):
        opened(folder, trimesh.creation.box((10, 20, 30)), **choices)


def test_what_is_no_solid_is_refused(folder, bracket):
    ball, whole = trimesh.creation.icosphere(), bracket().export(file_type="stl")
    soup = np.random.default_rng(0).random((90, 3))
    files = {
        "loose scraps": trimesh.Trimesh(soup, np.arange(90).reshape(-1, 3)).export(file_type="stl"),
        "too widely to mend": ball.submesh([ball.triangles_center[:, 2] > 0])[0].export(
            file_type="stl"
        ),
        "no triangle": b"solid a\nendsolid a\n",
        "cut off": whole[: len(whole) // 2],
    }
    for cause, content in files.items():
        (folder / "bad.stl").write_bytes(content)
        with pytest.raises(InputError, match=f"bad.stl: .*{cause}"):
            read(str(folder / "bad.stl"))
    with (folder / "huge.stl").open("wb") as file:
        file.write(bytes(80) + (2_000_001).to_bytes(4, "little"))
        file.truncate(84 + 50 * 2_000_001)
    with pytest.raises(InputError, match="limit is 2,000,000 triangles"):
        read(str(folder / "huge.stl"))


@pytest.mark.parametrize("name", ["original.STL", "ge_bracket_rotated_nonds.step"])
def test_ges_own_part_is_recognised_in_each_of_its_frames(outside_data, name):
    solid = read(str(outside_data / "import/solids" / name))
    assert solid.volume == pytest.approx(463_300, rel=1e-3)
    places = middles(solid) @ solid.axes
    np.testing.assert_allclose(places - places[0], np.subtract(INTERFACES, INTERFACES[0]), atol=0.3)


@pytest.mark.parametrize("fault", ["fill-holes", "nearby", "normal-directions"])
def test_admeshs_broken_blocks_are_mended(outside_data, fault):
    part = read_part(outside_data / f"import/solids/admesh_block_{fault}-bad.stl")
    assert part.surface.volumes.sum() == pytest.approx(3.937**3, rel=0.01)
    assert len(part.notes) == 1


def test_inputs_come_from_presets_unless_they_are_given():
    assert PROBLEM.checked_inputs()["Fz"] == 35_585.77
    assert PROBLEM.checked_inputs({"fx": 5})["Fz"] == 0
    mixed = PROBLEM.checked_inputs(
        {"load": "torsion", "Fx": 5, "material": "steel-s355", "yield": 400}
    )
    assert [mixed[n] for n in ("Mz", "Fx", "E", "yield")] == [564_924.2, 5, 210_000, 400]
    with pytest.raises(InputError, match="one of vertical, horizontal"):
        PROBLEM.checked_inputs({"load": "up"})
