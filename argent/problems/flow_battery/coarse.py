"""The coarse solve that the model corrects: creeping flow, and the species on a few triangles."""

import numpy as np
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu
from torch import Tensor

from argent.arrays import Complexes, Floats
from argent.problems.flow_battery import HEIGHT, WIDTH
from argent.problems.flow_battery import chemistry as cm
from argent.problems.flow_battery.cell import Cell
from argent.problems.flow_battery.sources import Sources
from argent.problems.flow_battery.triangles import Triangles, room, shape_functions, shape_slopes

_DIFFUSIVITY = cm.DIFFUSIVITY * 1e9  # in µm · mm/s
_SWEEPS, _STEP = 6, 20 / 3
# Dunavant's rule of degree 4
_POINTS = np.hstack([a + (1 - 3 * a) * np.eye(3) for a in (0.445948490915965, 0.091576213509771)])
_WEIGHTS = np.repeat([0.223381589678011, 0.109951743655322], 3).astype(np.float32)
_VALUES = shape_functions(_POINTS).T.astype(np.float32)
_SLOPES = shape_slopes(_POINTS).astype(np.float32)


class CoarseCell:
    """`values` has the problem's targets at the triangles' nodes, and then the stream function."""

    def __init__(self, cell: Cell, profile: Floats) -> None:
        self.sources = sources = Sources(cell, profile)
        _add_inertia(cell, sources)
        self.mesh = mesh = Triangles(cell, sources)
        flow, logs = sources.flow(mesh.nodes[mesh.wet], potentials=True)
        self._cells = np.searchsorted(mesh.wet, mesh.cells[mesh.fluid])
        self._gradients = (
            mesh.slopes[mesh.fluid].astype(np.complex64) @ _SLOPES.reshape(-1, 3).T
        ).reshape(-1, 6, 6)
        self._areas = mesh.areas[mesh.fluid].astype(np.float32)[:, None] * _WEIGHTS
        self._free = mesh.nodes[mesh.wet].imag > 1e-9
        rods, lengths = np.searchsorted(mesh.wet, mesh.on_rods), sources.edges["rods"].lengths
        on_rods = logs[rods.tolist()]
        simpson = lengths * np.resize([2 / 3, 4 / 3], len(rods))

        def potential(rate: Floats, at: Tensor = logs) -> Floats:
            charges = sources.charges(2e-6 * cm.FARADAY / cm.CONDUCTIVITY * rate)
            return np.asarray((at @ charges).numpy(), dtype=float)

        rate = np.full(len(rods), 1e6 * cm.CURRENT / (2 * cm.FARADAY) / lengths.sum())
        drift = self._drift(potential(rate))
        solve = splu(
            self._matrix(flow.velocity, drift),
            "MMD_AT_PLUS_A",
            0.0,
            options={"SymmetricMode": True},
        ).solve
        moved = solve(self._migration(drift, np.full(len(mesh.wet), cm.INFLOW)))
        source = np.zeros(len(mesh.wet), dtype=np.float32)
        # How much the surface's concentration answers to the rate decides each sweep's damping.
        source[rods] = 1e3 * simpson * rate
        made = solve(source)
        resistance = made[rods] / rate
        extra = 0 * source
        for sweep in range(_SWEEPS):
            if sweep == 2:
                # The field has changed since the matrix was made, and the change acts as a source.
                since = self._drift(potential(rate)) - drift
                carried = self._migration(since, cm.INFLOW + moved), self._migration(since, made)
                moved, extra = moved + solve(carried[0]), carried[1]
            tilt = np.exp(-potential(rate, on_rods) / cm.THERMAL)
            oxidised, reduced = (
                np.maximum(cm.INFLOW + (moved + s * made)[rods], 1) for s in (1, -1)
            )
            sums = 1e-6 * cm.RATE_CONSTANT * np.array([tilt * reduced, oxidised / tilt]) @ simpson
            drive = cm.drive_for(*sums)
            change = cm.reaction(drive * tilt, oxidised, reduced) - rate
            share = 1 / (
                1
                + 0.6 * resistance.clip(0) * cm.RATE_CONSTANT * (drive * tilt + 1 / (drive * tilt))
            )
            change *= share
            rate += change - share * (change @ simpson) / (share @ simpson)
            source[rods] = 1e3 * simpson * rate
            made = solve(source + extra)
        #: The least share of the reactant that is left on a rod.
        self.supply = float(reduced.min() / cm.INFLOW)

        variation = potential(rate)
        mean = (variation[self._cells] @ _VALUES.T * self._areas).sum() / self._areas.sum()
        self.level = float(-cm.MIDPOINT - cm.THERMAL * np.log(drive) + mean)
        pressure = 1e3 * cm.VISCOSITY * flow.pressure
        columns = [flow.velocity.real, flow.velocity.imag, pressure, variation - mean, moved, made]
        self.values = mesh.spread(np.column_stack([*columns, flow.stream - flow.stream.min()]))

    def _drift(self, potential: Floats) -> Complexes:
        """The ions' velocity in the field, at each triangle's points."""
        field = (self._gradients * potential[self._cells].astype(np.float32)[:, None]).sum(axis=2)
        return np.asarray(field * np.float32(-cm.CHARGE * _DIFFUSIVITY / cm.THERMAL))

    def _migration(self, drift: Complexes, concentration: Floats) -> Floats:
        flux = drift * self._areas * (concentration[self._cells].astype(np.float32) @ _VALUES.T)
        loads = (flux.conj()[:, :, None] * self._gradients).real.sum(axis=1)
        total = np.bincount(self._cells.ravel(), loads.ravel(), len(self._free)) * self._free
        return np.asarray(total, dtype=np.float32)

    def _matrix(self, velocity: Complexes, drift: Complexes) -> csc_array:
        """Galerkin's, with streamline-upwind weighting."""
        gradients, areas = self._gradients, self._areas[:, :, None]
        carried = ((velocity[self._cells] @ _VALUES.T).conj()[:, :, None] * gradients).real
        slopes = self.mesh.slopes[self.mesh.fluid].astype(np.complex64)
        bends = 4 * np.hstack(
            [np.abs(slopes) ** 2, 2 * (slopes * np.roll(slopes, -1, axis=1).conj()).real]
        )
        lag = 0.5 / (
            np.abs(carried).sum(axis=2, keepdims=True)
            + 2 * _DIFFUSIVITY * bends[:, None, :3].sum(axis=2, keepdims=True)
        )
        drifting = (drift.conj()[:, :, None] * gradients).real
        tests = [_VALUES * areas, lag * carried * areas, -drifting * areas]
        trials = [
            carried,
            carried - _DIFFUSIVITY * bends[:, None],
            np.broadcast_to(_VALUES, carried.shape),
        ]
        for part in (gradients.real, gradients.imag):
            tests.append(_DIFFUSIVITY * areas * part)
            trials.append(part)
        blocks = np.concatenate(tests, axis=1).mT @ np.concatenate(trials, axis=1)
        free = self._free[self._cells]
        blocks *= free[:, :, None] & free[:, None]
        blocks[:, np.arange(6), np.arange(6)] += ~free
        places = np.repeat(self._cells, 6, axis=1).ravel(), np.tile(self._cells, 6).ravel()
        return csc_array((blocks.ravel(), places))


def _add_inertia(cell: Cell, sources: Sources) -> None:
    """To first order: the creeping flow's own acceleration, as forces on a coarse grid."""
    x = np.arange(-40 + _STEP / 2, WIDTH + 40, _STEP)
    points = (x + 1j * np.arange(_STEP / 2, HEIGHT, _STEP)[:, None]).ravel()
    points = points[room(cell, points) > 0.6]
    velocity = sources.flow(points)[0].velocity
    ahead = sources.flow(points + 0.4 * velocity / np.abs(velocity))[0].velocity
    acceleration = (ahead - velocity) * np.abs(velocity) / 0.4
    sources.add_inertia(
        points, -1e-9 * cm.DENSITY / cm.VISCOSITY * _STEP**2 * acceleration, 0.5 * _STEP
    )
