"""The viscous estimate as a field, which the network corrects."""

import numpy as np

from argent.airfoils.places import bell, fading, surroundings_of
from argent.airfoils.section import NOSE, PANELS, Section
from argent.arrays import Floats, Inputs, to_points
from argent.problems.clouds import midpoints
from argent.problems.scene import Queries, Scene, softened, stacked
from argent.problems.turbulent_airfoil import SHEAR_REACH, reynolds_of
from argent.problems.turbulent_airfoil.layer import Layer
from argent.problems.turbulent_airfoil.stall import stall_doubt
from argent.trust import Trust

_KARMAN = 0.41


def tokens() -> Floats:
    """Each token's place along the wall. They lie on it, where the coefficients are read."""
    return midpoints(48)


class LayerScene(Scene):
    def __init__(
        self, section: Section, inputs: Inputs, cloud: Floats, near: object = None
    ) -> None:
        self.around, self.inputs = surroundings_of(section), inputs
        self.alpha, self.reynolds = float(np.radians(inputs["alpha"])), reynolds_of(inputs)
        self.layer = layer = Layer(self.around, self.alpha, self.reynolds)
        momentum, shape, _ = layer.tails
        loss = layer.ideal_lift - layer.lift
        self.branch = [
            np.array(
                [
                    *(self.alpha * 8 - 0.7, np.log(self.reynolds / 4e6) * 2, layer.lift * 1.5 - 1),
                    *(loss * 5 - 0.8, np.log(layer.drag / 0.012) * 2, layer.moment * 15 + 0.7),
                    *(np.log(momentum / 0.003) * 1.2),
                    *(shape * 3 - 5.5),
                    *(
                        np.log(layer.speed.max()) * 2 - 1.5,
                        layer.shape[: NOSE // 2].mean() * 6 - 10,
                    ),
                    *self.around.summary[[2, 5, 6, 12, 13, 14, 15]],
                ]
            )
        ]
        self.cloud_points = to_points(section.wall[np.rint(cloud[:, 0] * PANELS).astype(int)])
        self._at_cloud = self._queries(self.cloud_points)
        self.cloud_features = self._at_cloud.features
        self.cloud_inside = np.ones(len(cloud), dtype=bool)

    @property
    def signs(self) -> tuple[float, ...]:
        layer = self.layer
        sizes = abs(layer.ideal_lift - layer.lift) + 0.02, layer.drag, layer.speed.max()
        return *np.log(sizes), layer.recovery.max()

    @property
    def doubt(self) -> Trust | None:
        return stall_doubt(self.layer, self.inputs)

    def at(self, points: Floats) -> Queries:
        return (
            self._at_cloud if np.array_equal(points, self.cloud_points) else self._queries(points)
        )

    def _queries(self, points: Floats) -> Queries:
        places, layer, reynolds = self.around(points), self.layer, self.reynolds
        z, distance = places.points, places.distance
        outer = layer.velocity(places.image)
        size = np.abs(outer)
        outer *= np.minimum(1, 8 / (size + 1e-6))
        run, edge, thickness, momentum, shape, friction, worst, recovery, gradient = places.below(
            layer.along
        )

        # Behind the tail each side's layer goes on along the wake's middle, and widens.
        heading = complex(np.exp(-0.5j * (self.alpha + np.angle(self.around.circle.scale))))
        aft = np.maximum(((z - 1) * heading).real, 0)
        across = layer.stream(places.image) / np.maximum(size, 0.5)
        wake = 1 - fading(aft / (0.004 + np.abs(across)))
        spread = aft * np.sqrt(0.1 * layer.drag / (aft + 0.1)) + 1e-6
        side = np.tanh(across / (0.3 * spread)) / 2 + 0.5
        tails = layer.along[:, [0, -1]]
        for row, values in ((1, edge), (2, thickness), (3, momentum), (4, shape), (5, friction)):
            values += wake * (tails[row, 1] + side * (tails[row, 0] - tails[row, 1]) - values)
        beside = np.maximum(np.abs(across) - self.around.section.gap / 2, 0)
        height = distance + wake * (np.hypot(beside, 0.012 * aft) - distance)
        width = np.hypot(thickness, spread)
        depth = height / width

        # Reichardt's law of the wall, and Coles's wake that brings it up to the outer speed.
        shear = np.sqrt(friction / 2)
        units = shear * (edge + 0.1) * reynolds
        blend = np.sin(np.minimum(depth, 1) * (np.pi / 2)) ** 2
        inner, rim = (shear * _wall_law(units * h) for h in (np.minimum(height, width), width))
        lack = (1 - inner - (1 - rim) * blend) * (thickness / width)
        velocity = outer * (1 - lack)
        pressure = (1 - outer.real**2 - outer.imag**2) / 2

        inside = bell(depth / 1.1)
        bulk = 0.02 * (edge + 0.1) * momentum * shape
        bulk += aft / (aft + 0.3) * (0.028 * layer.drag - bulk)
        mixing = _KARMAN * height * units / reynolds * (1 - fading(height * units / 20)) ** 2
        mixing += aft * 0.01
        viscosity = bulk * np.tanh(mixing / bulk) / (1 + 5.5 * np.minimum(depth, 3) ** 6)
        skin = fading(distance / SHEAR_REACH)
        own = places.features[-1]

        pull = places.image.slope.conj() * 1j
        pull /= 1 + np.abs(pull) / 4
        rows = [
            *places.features,
            *(np.log1p(height * units), np.tanh(height * units / 30), np.log(depth + 0.01), inside),
            *(bell(depth / 0.4), 1 / (1 + depth / 2), lack, np.log(aft + 0.003), wake),
            *(wake * softened(across / width), wake * softened(across * 3), np.log(width)),
            *(np.arcsinh(outer.real), np.arcsinh(2 * outer.imag), np.arcsinh(3 * pressure)),
            *(np.arcsinh(velocity.real), np.arcsinh(2 * velocity.imag), pull.real, pull.imag),
            *(
                own * values
                for values in (np.arcsinh(run * 50), shape - 1.5, worst - 1.5, recovery)
            ),
            *(own * softened(gradient * 500), own * shear * 20, viscosity / bulk),
        ]
        prior = [velocity.real, velocity.imag, pressure, viscosity + 1 / reynolds]
        prior += [np.sign(run) * friction * edge**2 * skin, layer.lift, layer.drag, layer.moment]
        nearness = 0.15 / (distance + 0.3)
        moving = (nearness * np.maximum(size, 0.7) + 2 * bell(depth / 2)) * 0.03
        moving *= np.minimum(4 * (1 - lack), 1)
        loss = 0.02 + 0.1 * abs(layer.ideal_lift - layer.lift)
        gain = [moving, moving, 0.04 * nearness * np.maximum(size, 1) ** 2]
        gain += [bulk * (np.tanh(mixing / bulk) / (1 + (depth / 2) ** 4) + 0.003)]
        gain += [0.002 * (edge**2 + 0.3) * skin, loss, 0.1 * layer.drag, loss / 5]
        return Queries(stacked(rows), stacked(prior), stacked(gain))

    def norms(self, outputs: Floats, weights: Floats) -> Floats:
        """The flow's are about each field's spread over a data set."""
        own = super().norms(outputs, weights)
        return np.array([0.4, 0.3, 0.5, 6 * np.sqrt(own[3] * 1e-4), 10 * own[4], 2, 4 * own[6], 1])


def _wall_law(height: Floats) -> Floats:
    buffer = 1 - fading(height / 11) - np.minimum(height, 60) / 11 * fading(height / 3)
    return np.log1p(_KARMAN * height) / _KARMAN + 7.4 * buffer
