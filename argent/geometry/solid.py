"""A solid part, in millimetres and in its file's own axes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import manifold3d
import numpy as np
from numpy.typing import NDArray

from argent.arrays import Flags, Floats, Integers
from argent.errors import InputError
from argent.geometry.surface import Surface

MAX_RESOLUTION = 1024
_SLIT, _PROBES = 1e-3, 10_000  # the mesher may close a gap of this share of the part's size
_DENSE = 300_000  # triangles, above which a surface is thinned before it is shown
_ON_SHELL = 2e-3  # of its size: two meshes of one curved surface differ by less
_ON_SURFACE = 1e-5  # of the part's size: what single precision and six digits keep


@dataclass(frozen=True, eq=False)
class Solid:
    """`regions` names groups of faces.

    `axes` has the problem's own x, y and z as columns, if the part's pose is known.
    """

    surface: Surface
    regions: Mapping[str, Integers] = field(default_factory=dict)
    axes: Floats | None = None
    notes: tuple[str, ...] = ()

    @property
    def bounds(self) -> Floats:
        return self.surface.bounds

    @property
    def volume(self) -> float:
        return float(self.surface.volumes.sum())

    @property
    def middle(self) -> Floats:
        return self.surface.middle

    @property
    def upright(self) -> Floats:
        """The axes by which it is shown: the problem's, or else the file's."""
        return np.eye(3) if self.axes is None else self.axes

    @property
    def own_axes(self) -> Floats:
        """Axes that turn with it, whatever its pose in the file."""
        return self.surface.principal_axes if self.axes is None else self.axes

    def faces_of(self, prefix: str) -> list[Integers]:
        """The faces of each region whose name starts so."""
        return [faces for name, faces in self.regions.items() if name.startswith(prefix)]

    def region(self, prefix: str) -> Surface:
        """Those regions as one surface."""
        return self.surface.part(np.unique(np.concatenate(self.faces_of(prefix))))

    @cached_property
    def size(self) -> float:
        """The diameter of the ball about `middle` that holds the part. No pose changes it."""
        return 2 * float(np.linalg.norm(self.surface.vertices - self.middle, axis=1).max())

    @cached_property
    def flaws(self) -> tuple[str, ...]:
        points, faces = self.surface.spread(_PROBES)
        normals = self.surface.normals[faces]
        gaps, hit = self.surface.first_hits(points + 1e-7 * self.size * normals, normals)
        facing = (hit >= 0) & ((normals * self.surface.normals[hit]).sum(axis=1) < -0.98)
        slit = points[facing & (gaps < _SLIT * self.size)]
        if len(slit) < 0.002 * _PROBES:
            return ()
        place = ",".join(f"{value:.4g}" for value in slit[len(slit) // 2])
        return (
            f"It has a slit under {_SLIT * self.size:.2g} mm wide, near {place}, which is taken as "
            "welded shut. Widen it, or close it in CAD.",
        )

    def contains(self, points: Floats) -> Flags:
        inside = self.surface.encloses(points)
        inside[~inside] = self.surface.nearest(points[~inside])[0] <= _ON_SURFACE * self.size
        return inside

    def signed_distance(self, points: Floats) -> Floats:
        return np.where(self.surface.encloses(points), -1, 1) * self.surface.nearest(points)[0]

    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        # The box along the principal axes is tight, whatever the pose.
        turn = self.surface.principal_axes
        corners = self.surface.vertices @ turn
        low, high = corners.min(axis=0), corners.max(axis=0)
        found = np.empty((0, 3))
        while len(found) < count:
            points = rng.uniform(low, high, (min(4 * count, 1 << 18), 3)) @ turn.T
            found = np.concatenate([found, points[self.surface.encloses(points)]])
        return found[:count]

    def lattice(self, resolution: int) -> Surface:
        """The surface, with edges cut to about its size over `resolution`."""
        if not 2 <= resolution <= MAX_RESOLUTION:
            raise InputError(
                f"the resolution counts edges across the part: give 2 to {MAX_RESOLUTION}."
            )
        body = as_manifold(self.surface)
        if body.is_empty():
            return self.surface
        if len(self.surface.faces) > _DENSE:
            body = body.simplify(self.size / resolution / 50)
        return from_manifold(body.refine_to_length(self.size / resolution))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        regions = {f"region_{name}": faces for name, faces in self.regions.items()}
        pose = {} if self.axes is None else {"axes": self.axes}
        return {"vertices": self.surface.vertices, "faces": self.surface.faces} | regions | pose

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        regions = {
            k.removeprefix("region_"): v for k, v in arrays.items() if k.startswith("region_")
        }
        return cls(Surface(arrays["vertices"], arrays["faces"]), regions, arrays.get("axes"))


class Shell(Solid):
    """A surface, open or closed, whose fields lie on it alone."""

    @property
    def flaws(self) -> tuple[str, ...]:
        return ()

    def contains(self, points: Floats) -> Flags:
        return self.surface.nearest(points)[0] <= _ON_SHELL * self.size

    def signed_distance(self, points: Floats) -> Floats:
        return self.surface.nearest(points)[0]

    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        return rng.permutation(self.surface.spread(count)[0])


def as_manifold(surface: Surface) -> Any:
    """It is empty if the surface is no manifold."""
    vertices = np.ascontiguousarray(surface.vertices)
    faces = surface.faces.astype(np.uint64, order="C")
    return manifold3d.Manifold(manifold3d.Mesh64(vertices, faces))


def from_manifold(body: Any) -> Surface:
    mesh = body.to_mesh64()
    return Surface.of(mesh.vert_properties[:, :3], mesh.tri_verts)
