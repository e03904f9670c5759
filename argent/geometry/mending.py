"""From a file's triangles to closed bodies, mending what has one evident repair."""

import igl
import numpy as np
from scipy.spatial import KDTree

from argent.errors import InputError
from argent.geometry.surface import Surface, groups, joined, members

_SAME = 1e-8  # of the part's size: vertices this close are one
_GAPS = (1e-3, 1e-2, 1e-1)  # of a vertex's shortest open edge: a gap this narrow is closed
_LARGEST_HOLES = 0.1  # of the area, all together
_CRUMB = 1e-3  # of the largest piece's area
MAX_BODIES = 200


def mended(raw: Surface) -> tuple[list[Surface], list[str]]:
    """The closed bodies, largest first and facing outwards, with notes on what was mended."""
    if not len(raw.faces):
        raise InputError("there is no triangle in it.")
    if not np.isfinite(raw.vertices).all():
        raise InputError("a coordinate is NaN or infinite.")
    if not raw.areas.any():
        raise InputError("its triangles have no area.")
    notes: list[str] = []
    vertices, _, index = igl.remove_duplicate_vertices(raw.vertices, _SAME * raw.size)
    surface = _without_doubles(Surface(vertices, index[raw.faces]), notes)
    surface = _stitched(surface, notes)

    labels = surface.patches()
    areas = np.bincount(labels, surface.areas)
    sound = (areas >= _CRUMB * areas.max()) & (np.bincount(labels) >= 4)
    if areas[sound].sum() < 0.9 * areas.sum():
        raise InputError(
            f"its triangles form {len(areas):,} loose scraps, not a closed surface. "
            "Export the part again as a solid."
        )
    if sound.sum() > MAX_BODIES:
        raise InputError(f"it has {sound.sum():,} bodies. The limit is {MAX_BODIES}.")
    if not sound.all():
        notes.append(f"Dropped {(~sound).sum()} loose crumb(s).")
    pieces = (
        [surface]
        if len(sound) == 1
        else [
            surface.part(faces) for faces, keep in zip(members(labels), sound, strict=True) if keep
        ]
    )
    return _bodies([_closed(piece, notes) for piece in pieces], notes), notes


def _without_doubles(surface: Surface, notes: list[str]) -> Surface:
    corners = np.sort(surface.faces, axis=1)
    whole = np.flatnonzero((np.diff(corners, axis=1) > 0).all(axis=1))
    order = whole[np.lexsort(corners[whole].T)]
    first = np.append(True, (np.diff(corners[order], axis=0) != 0).any(axis=1))
    if not first.all():
        notes.append(f"Dropped {(~first).sum():,} doubled triangle(s).")
    return surface.part(np.sort(order[first]))


def _stitched(surface: Surface, notes: list[str]) -> Surface:
    """Join the vertices of open edges that nearly meet, the closest first."""
    before = len(surface.vertices)
    for gap in _GAPS:
        rims = surface.open_edges
        if not len(ends := np.unique(rims)):
            break
        points, shortest = surface.vertices[ends], np.full(len(surface.vertices), np.inf)
        lengths = np.linalg.norm(np.subtract(*surface.vertices[rims.T]), axis=1)
        np.minimum.at(shortest, rims, lengths[:, None])
        distance, nearest = KDTree(points).query(points, 2)
        close = np.flatnonzero(distance[:, 1] <= gap * shortest[ends])
        labels = groups(nearest[close], len(ends))
        index = np.arange(len(surface.vertices))
        index[ends] = ends[np.unique(labels, return_index=True)[1]][labels]
        surface = _without_doubles(Surface(surface.vertices, index[surface.faces]), [])
    if count := before - len(surface.vertices):
        notes.append(f"Closed gaps by joining {count:,} pair(s) of vertices.")
    return surface


def _closed(piece: Surface, notes: list[str]) -> Surface:
    """Turn the faces one way, and fill each hole with a fan from its middle."""
    directed, numbers = piece.edges
    if not np.bincount(numbers, np.sign(directed[:, 0] - directed[:, 1])).any():
        return piece  # each edge is run along once each way
    faces, patches = igl.bfs_orient(piece.faces)
    turned = (Surface(piece.vertices, faces).normals * piece.normals).sum(axis=1) < 0
    # Each patch goes the way that most of it went.
    back = (np.bincount(patches, piece.areas * np.where(turned, 1, -1)) > 0)[patches]
    if count := (turned != back).sum():
        notes.append(f"Turned {count:,} flipped triangle(s).")
    piece = Surface(piece.vertices, np.where(back[:, None], faces[:, ::-1], faces))
    if not len(rims := piece.open_edges):
        return piece
    _, holes = np.unique(groups(rims, len(piece.vertices))[rims[:, 0]], return_inverse=True)
    middles = [piece.vertices[rims[edges, 0]].mean(axis=0) for edges in members(holes)]
    fans = np.column_stack([rims[:, ::-1], len(piece.vertices) + holes])
    whole = Surface(np.vstack([piece.vertices, middles]), np.vstack([piece.faces, fans]))
    added = whole.areas[len(piece.faces) :]
    # A large gap has one evident filling only if it is flat.
    flat = np.linalg.norm(
        [np.bincount(holes, added * n) for n in whole.normals[len(piece.faces) :].T], axis=0
    )
    sizes = np.bincount(holes, added)
    bent = (flat < 0.99 * sizes) & (sizes > _CRUMB * piece.areas.sum())
    if bent.any() or sizes.sum() > _LARGEST_HOLES * piece.areas.sum():
        x, y, z = middles[sizes.argmax()]
        raise InputError(
            f"its surface is open near ({x:.4g}, {y:.4g}, {z:.4g}), too widely to mend. "
            "Export the part again as a solid."
        )
    notes.append(
        f"Filled {len(middles):,} hole(s), {sizes.sum() / piece.areas.sum():.2g} of the surface."
    )
    return whole


def _bodies(shells: list[Surface], notes: list[str]) -> list[Surface]:
    """A shell that lies wholly within a body is a hollow in it."""
    bodies: list[Surface] = []
    for shell in sorted(shells, key=lambda shell: -abs(shell.volumes.sum())):
        volume, probes = shell.volumes.sum(), shell.vertices[:: len(shell.vertices) // 200 + 1]
        if abs(volume) < 1e-9 * shell.size**3:
            raise InputError("it has a surface with no thickness. Export the part as a solid.")
        around = [n for n, body in enumerate(bodies) if body.encloses(probes).all()]
        if (volume < 0) != bool(around):
            notes.append("Turned a surface that was inside out.")
            shell = Surface(shell.vertices, shell.faces[:, ::-1].copy())
        if around:
            bodies[around[0]] = joined([bodies[around[0]], shell])
        else:
            bodies.append(shell)
    return bodies
