"""The coarse solve that the model corrects: the same flow on rings round the unit circle.

The unknowns are the vorticity over the density, ω, and the part φ of the mass stream function that
potential flow without lift lacks. The density lags a step behind. Differences are of fourth order
round a ring, and in flux form from ring to ring, so that no vorticity leaks into the wake. Arrays
are (ring, spoke).
"""

import numpy as np
from scipy.linalg import circulant, lapack

from argent.airfoils.conformal import CircleMap, Image
from argent.arrays import Complexes, Floats
from argent.problems.laminar_airfoil import FREESTREAM_PRESSURE, GAMMA, MACH, REYNOLDS

RINGS, SPOKES = 44, 40
_LEAST_STEPS, _MOST_STEPS, _TOLERANCE, _WILD = 4, 14, 2e-3, 1.0
_RECOVERY = (GAMMA - 1) / 2 * MACH**2 * 0.95


def level_of(ring: Floats) -> Floats:
    """log |ζ|, from the wall to some 150 chords."""
    return 6.4 * np.sinh(2.7 * ring / (RINGS - 1)) / np.sinh(2.7)


def ring_of(level: Floats) -> Floats:
    return np.arcsinh(level * float(np.sinh(2.7) / 6.4)) * ((RINGS - 1) / 2.7)


def spoke_of(level: Floats, angle: Floats) -> Floats:
    """From 0 to SPOKES, for an angle from the wake's line. Spokes crowd as the wake narrows."""
    half = angle % (2 * np.pi) / 2
    width = 0.025 + 0.55 * np.exp(-0.9 * level)
    return (half + np.arctan2(np.sin(half), width * np.cos(half))) * (SPOKES / 2 / np.pi)


def _stencil(weights: dict[int, float]) -> Floats:
    column = np.zeros(SPOKES, dtype=np.float32)
    column[[-offset for offset in weights]] = list(weights.values())
    return np.asarray(circulant(column))


_SLOPE = _stencil({-2: 1 / 12, -1: -2 / 3, 1: 2 / 3, 2: -1 / 12})
# Halfway between a spoke and the next.
_HALF_SLOPE = _stencil({-1: 1 / 24, 0: -9 / 8, 1: 9 / 8, 2: -1 / 24})
_HALF_VALUE = _stencil({-1: -1 / 16, 0: 9 / 16, 1: 9 / 16, 2: -1 / 16})
_EYE = np.eye(SPOKES, dtype=np.float32)
_LEVELS = level_of(np.arange(RINGS, dtype=float))[:, None]
#: Beyond the window, added viscosity keeps the wake as wide as its spokes.
_VISCOSITY = ((1 + 30 * (_LEVELS - 3.7).clip(0) ** 2) / REYNOLDS).astype(np.float32)
_FINE = np.linspace(0, 2 * np.pi - 1e-9, 4000)
_TURNS = np.array([np.interp(np.arange(SPOKES) + 0.5, spoke_of(s, _FINE), _FINE) for s in _LEVELS])
_WIDTHS = 1e-4 / (spoke_of(_LEVELS, _TURNS + 5e-5) - spoke_of(_LEVELS, _TURNS - 5e-5))


class CoarseFlow:
    """`velocity`, `pressure`, `density` and `vorticity` are at the grid's nodes."""

    def __init__(self, circle: CircleMap, near: "CoarseFlow | None" = None) -> None:
        behind = circle(circle.tail + np.geomspace(0.01, 400, 60) + 0j)
        #: By level, the angle at which the wake's line lies.
        self.wake = behind.level, (behind.angle + np.pi) % (2 * np.pi) - np.pi
        self.wake[1][:] *= np.tanh(behind.level / 0.5)
        angles = _TURNS + np.interp(_LEVELS, *self.wake)
        self._slope = circle.undo(_LEVELS + 1j * angles)[1]
        self._image = Image(_LEVELS, angles, self._slope)
        self._rise, self._twist = np.gradient(_LEVELS, axis=0), np.gradient(angles, axis=0)
        self._area = _WIDTHS * self._rise / np.abs(self._slope) ** 2
        self._laplacian = self._diffusion(np.diff(angles, axis=0))
        self._potential = circle.velocity(self._image, 0.0, 0.0)
        self._base = circle.stream(self._image, 0.0, 0.0).astype(np.float32)

        self.state: Floats = near.state.copy() if near else self._first_guess()
        self.density: Floats = near.density if near else np.ones((RINGS, SPOKES))
        self._source: Floats = near._source if near else np.zeros((RINGS, SPOKES))
        # A fixed least number of steps keeps the result a smooth function of the shape.
        least, tolerance = (1, 5 * _TOLERANCE) if near else (_LEAST_STEPS, _TOLERANCE)
        for count in range(1, _MOST_STEPS + 1):
            step = self._step(newton=bool(near) or count > 1)
            size = np.abs(step[_LEVELS[:, 0] < 3.3, :SPOKES] - step[0, 0]).max()
            if size < _WILD:
                self.state += step
            self._update_gas()
            if (count >= least and size < tolerance) or not size < _WILD:
                break
        self.converged = bool(size < tolerance)

    def _update_gas(self) -> None:
        """Pressure by the momentum equation, and temperature by Crocco's relation."""
        flux = self._potential - 1j * self._gradient(self.state[:, :SPOKES])
        flux[0] = 0
        self.velocity, self.vorticity = flux / self.density, self.state[:, SPOKES:] * self.density
        self.pressure = self._pressure().clip(-1, 1)
        warmth = _RECOVERY * (1 - np.abs(self.velocity).clip(0, 1.7) ** 2)
        self.density = (1 + self.pressure / FREESTREAM_PRESSURE) / (1 + warmth)
        self.velocity = flux / self.density
        self._source = (self._gradient(np.log(self.density)).conj() * 1j * flux).real * self._area

    def _first_guess(self) -> Floats:
        """The stream is held back near the wall and along the wake."""
        held = -self._base * 0.7 * np.exp(-((self._base / 0.1) ** 2)) * np.exp(-0.3 * _LEVELS)
        held *= np.where(np.cos(self._image.angle) > 0, 1, np.exp(-3 * _LEVELS))
        return np.hstack([held, 0 * held]).astype(np.float32)

    def _gradient(self, values: Floats) -> Complexes:
        """∂/∂x + i ∂/∂y."""
        round_ = values @ _SLOPE.T / _WIDTHS
        out = (np.gradient(values, axis=0, edge_order=2) - self._twist * round_) / self._rise
        return np.asarray((out + 1j * round_) * self._slope.conj())

    def _diffusion(self, twists: Floats) -> Floats:
        """The Laplacian times a node's area, as blocks (inner, own or outer ring; ring)."""
        steps = np.diff(_LEVELS, axis=0)
        across = ((_WIDTHS[1:] + _WIDTHS[:-1]) / 2 / steps)[..., None] * _EYE
        skew = (-twists / steps / 2)[..., None] * _SLOPE
        blocks = _balance(skew - across, skew + across)
        along = ((self._rise**2 + self._twist**2) / (self._rise * _WIDTHS)) @ _HALF_VALUE.T
        blocks[1, 1:] -= _HALF_SLOPE.T @ (along[1:, :, None] * _HALF_SLOPE)
        skew = _SLOPE * (-self._twist / self._rise / 2)[1:, None]
        blocks[0, 1:] -= skew
        blocks[2, 1:] += skew
        return blocks

    def _step(self, newton: bool) -> Floats:
        """Newton's step, or Picard's, which needs no good start."""
        phi, omega = np.hsplit(self.state, 2)
        psi = self._base + phi
        outflow = (psi[1:] + psi[:-1]) @ _SLOPE.T / 2
        # Beyond the window the rings outgrow the wake, and are differenced upwind.
        upwind = np.abs(outflow) / 2 * (0.01 + np.clip(_LEVELS[1:] - 3.7, 0, 1)).astype(np.float32)
        carried = _balance(*((outflow / 2 + s * upwind)[..., None] * _EYE for s in (1, -1)))
        carried[1, 1:] -= _SLOPE * np.gradient(psi, axis=0)[1:, None]
        viscosity = _beside(_VISCOSITY * self.density).astype(np.float32)
        transport = carried - self._laplacian * viscosity[:, :, None]

        system = np.zeros((3, RINGS, 2 * SPOKES, 2 * SPOKES), dtype=np.float32)
        first, second = slice(SPOKES), slice(SPOKES, None)
        system[..., first, first], system[..., second, second] = self._laplacian, transport
        system[1, :, first, second] = (self._area * self.density**2)[..., None] * _EYE
        # On the wall, half a cell holds the vorticity that stops the slip. The stream function is
        # the same all round it, and it sheds as much vorticity of one sign as of the other.
        system[1, 0, first, second] /= 2
        system[1:, 0, -1, second] = transport[1:, 0].sum(axis=1) * REYNOLDS
        system[:, 0, SPOKES:-1] = 0
        system[1, 0, SPOKES:-1, first] = np.diff(_EYE, axis=0)
        system[:, -1] = 0
        system[1, -1] = np.eye(2 * SPOKES)
        left = -_apply(system, self.state)
        left[0, first] -= (1j * self._potential[0] / self._slope[0].conj()).real * _WIDTHS[0]
        left[1:-1, first] += self._source[1:-1]
        if newton:
            mean = ((omega[1:] + omega[:-1]) / 4)[..., None] * _SLOPE
            stirred, sideways = _balance(mean, mean), _SLOPE * omega[:, None] / 2
            system[1:, 0, -1, first] = stirred[1:, 0].sum(axis=1) * REYNOLDS
            stirred[0] += sideways
            stirred[2] -= sideways
            system[:, 1:-1, second, first] = stirred[:, 1:-1]
        return _solved(system, left)

    def _pressure(self) -> Floats:
        """That whose gradient best matches the momentum equation's."""
        q = self.velocity
        pull = 1j * self._gradient(self.vorticity) / REYNOLDS
        for unit, part in ((1, q.real), (1j, q.imag)):
            pull -= self.density * unit * (q.conj() * self._gradient(part)).real
        pull /= self._slope.conj()
        outward = pull.real * _WIDTHS
        source = np.diff((outward[1:] + outward[:-1]) / 2, axis=0, prepend=0, append=0)
        source[1:] += (pull.imag * self._rise - pull.real * self._twist)[1:] @ _SLOPE.T
        blocks = self._laplacian.copy()
        blocks[:, -1], source[-1] = 0, 0
        blocks[1, -1] = _EYE
        return _solved(blocks, source.astype(np.float32))


def _balance(inner: Floats, outer: Floats) -> Floats:
    """Each ring's net outflow, of a flux between two rings that these blocks give from each."""
    blocks = np.zeros((3, RINGS, SPOKES, SPOKES), dtype=np.float32)
    blocks[0, 1:], blocks[1, :-1], blocks[2, :-1] = -inner, inner, outer
    blocks[1, 1:] -= outer
    return blocks


def _beside(values: Floats) -> Floats:
    return np.stack([np.roll(values, shift, axis=0) for shift in (1, 0, -1)])


def _apply(blocks: Floats, values: Floats) -> Floats:
    return np.asarray((blocks @ _beside(values)[..., None]).sum(axis=0)[..., 0])


def _solved(blocks: Floats, right: Floats) -> Floats:
    """Thomas's algorithm on the blocks, from the far ring inwards."""
    inner, own, outer = blocks
    kept = np.concatenate([inner, right[..., None]], axis=2)
    for ring in reversed(range(RINGS)):
        pivot = own[ring]
        if ring < RINGS - 1:
            taken = outer[ring] @ kept[ring + 1]
            pivot = pivot - taken[:, :-1]
            kept[ring, :, -1] -= taken[:, -1]
        kept[ring] = lapack.sgesv(pivot, kept[ring])[2]
    answer = kept[..., -1].copy()
    for ring in range(1, RINGS):
        answer[ring] -= kept[ring, :, :-1] @ answer[ring - 1]
    return answer
