"""The statements of the ladder for the Python peers, on the operands that the C++ rows have."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from peers import Array, Function, Peer

N = 1 << 28
SIDE = 1 << 14
STEPS = 10  # of an application, before its result is compared

INNER, BEFORE, AFTER = slice(1, -1), slice(None, -2), slice(2, None)


class Noise:
    """The numbers of `bench::random` in ../samples.hpp, from signed arithmetic."""

    makers: ClassVar[dict[object, Function]] = {}  # a process has one peer

    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.seed = 0

    def __call__(self, *shape: int, limit: float = 1, dtype: str = "float32") -> Array:
        self.seed += 1

        def make(seed: int) -> Array:
            bits = self.peer.arange(math.prod(shape)) + seed
            for _ in range(3):
                bits = (bits ^ ((bits >> 29) & (2**35 - 1))) * (0x9E3779B97F4A7C15 - 2**64)
            unit = self.peer.astype((bits >> 40) & (2**24 - 1), "float32") * 2.0**-24
            return self.peer.astype(unit * limit, dtype).reshape(shape)

        if (key := (shape, limit, dtype)) not in self.makers:
            self.makers[key] = self.peer.untimed(make)
        return self.makers[key](self.seed << 40)


@dataclass
class Row:
    statement: Function
    operands: Callable[[Noise], tuple[Array, ...]]
    # The largest difference from Lazuli's result, as a share of its largest element.
    tolerance: float = 1e-5
    # For an application, whose statement gives its next operands: which of them to compare.
    result: Function | None = None
    # No peer compiles a statement whose shape depends on the values.
    compiles: bool = True


def on(*shapes: tuple[int, ...], dtype: str = "float32") -> Callable[[Noise], tuple[Array, ...]]:
    return lambda noise: tuple(noise(*shape, dtype=dtype) for shape in shapes)


def stencil(a: Array) -> Array:
    """Each inner element plus its neighbours along every axis."""
    total = a[(INNER,) * a.ndim]
    for axis in range(a.ndim):
        for shifted in (BEFORE, AFTER):
            total = total + a[(INNER,) * axis + (shifted,) + (INNER,) * (a.ndim - 1 - axis)]
    return total


def statements(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def headline(count: int, dtype: str, tolerance: float) -> Row:
        return Row(
            lambda a, b, x: a * b + xp.sin(x),
            lambda noise: tuple(noise(count, dtype=dtype) for _ in range(3)),
            tolerance,
        )

    def black_scholes(s: Array, k: Array, t: Array) -> tuple[Array, Array]:
        rate, volatility = 0.02, 0.3
        spread = volatility * xp.sqrt(t)
        d1 = (xp.log(s / k) + (rate + volatility**2 / 2) * t) / spread
        n1 = 0.5 * (1 + peer.erf(d1 * math.sqrt(0.5)))
        n2 = 0.5 * (1 + peer.erf((d1 - spread) * math.sqrt(0.5)))
        discount = k * xp.exp(-rate * t)
        return s * n1 - discount * n2, discount * (1 - n2) - s * (1 - n1)

    def picks(noise: Noise) -> Array:
        return noise(N // 4, limit=N, dtype="int32") + peer.astype(
            peer.arange(N // 4) % 16, "int32"
        )

    def softmax(x: Array) -> Array:
        e = xp.exp(x - xp.amax(x, -1)[:, None])
        return e / e.sum(-1)[:, None]

    def layernorm(x: Array, gain: Array, bias: Array) -> Array:
        d = x - x.mean(-1)[:, None]
        return d / xp.sqrt((d * d).mean(-1)[:, None] + 1e-5) * gain + bias

    def monte_carlo(seed: Array) -> Array:
        u, v = peer.uniform(4 * N, seed)
        return (u * u + v * v < 1).sum()

    return {
        "headline": headline(N, "float32", 1e-5),
        "headline_f64": headline(N // 2, "float64", 1e-14),
        "headline_f16": headline(N, "float16", 2e-3),
        "broadcast": Row(
            lambda a, column, row: a * row + column,
            lambda noise: (noise(SIDE, SIDE), noise(SIDE, 1), noise(SIDE)),
        ),
        "transpose_add": Row(
            lambda a, b: a + b.T, lambda noise: (noise(SIDE, SIDE), noise(SIDE, SIDE))
        ),
        "diff": Row(lambda a: a[1:] - a[:-1], lambda noise: (noise(N),)),
        "stencil2d": Row(lambda a: 0.2 * stencil(a), lambda noise: (noise(SIDE, SIDE),)),
        "stencil3d": Row(lambda a: stencil(a) * (1 / 7), lambda noise: (noise(640, 640, 640),)),
        "hwc_to_chw": Row(
            lambda v, mean, scale: peer.in_c_order((peer.permute(v, (0, 3, 1, 2)) - mean) * scale),
            lambda noise: (
                noise(32, 1080, 1920, 3, limit=256, dtype="uint8"),
                noise(3, 1, 1, limit=256),
                noise(3, 1, 1, limit=0.01),
            ),
        ),
        "black_scholes": Row(
            black_scholes,
            lambda noise: (
                5 + noise(N // 2, limit=25),
                1 + noise(N // 2, limit=99),
                0.25 + noise(N // 2, limit=10),
            ),
        ),
        "gather": Row(lambda a, indices: a[indices], lambda noise: (noise(N), picks(noise))),
        "sum": Row(lambda a: a.sum(), lambda noise: (noise(N),)),
        "errest": Row(
            lambda x, y, z: xp.square(x / (1e-3 + 0.5 * xp.maximum(abs(y), abs(z)))).sum(),
            lambda noise: (noise(N), noise(N), noise(N)),
            1e-4,
        ),
        "sum_rows": Row(lambda a: a.sum(1), lambda noise: (noise(SIDE, SIDE),)),
        "sum_cols": Row(lambda a: a.sum(0), lambda noise: (noise(SIDE, SIDE),)),
        "sum_short": Row(lambda a: a.sum(1), lambda noise: (noise(N // 4, 4),)),
        "sum_tall": Row(lambda a: a.sum(0), lambda noise: (noise(N // 4, 4),), 1e-4),
        "argmax": Row(lambda a: a.argmax(), lambda noise: (noise(N),), 0),
        "cumsum": Row(lambda a, b: (a * b).cumsum(0), lambda noise: (noise(N), noise(N)), 1e-4),
        "softmax": Row(softmax, lambda noise: (noise(4 * SIDE, SIDE // 4, limit=8),)),
        "layernorm": Row(
            layernorm,
            lambda noise: (noise(4 * SIDE, SIDE // 4), noise(SIDE // 4), noise(SIDE // 4)),
        ),
        # Each library draws its own numbers, so this is six standard deviations.
        "monte_carlo": Row(
            monte_carlo, lambda noise: (noise(1, limit=100, dtype="int32"),), 1.4e-4
        ),
    }


def applications(peer: Peer) -> dict[str, Row]:
    """The steps of examples/poisson.hpp and examples/lattice_boltzmann.hpp."""
    xp = peer.xp

    def cg_start(load: Array) -> tuple[Array, ...]:
        r = peer.pad(load[INNER, INNER])
        return 0 * r, r, 1 * r, (r * r).sum()

    def cg_step(x: Array, r: Array, p: Array, rr: Array) -> tuple[Array, ...]:
        q = peer.pad(5 * p[INNER, INNER] - stencil(p))
        alpha = rr / (p * q).sum()
        r = r - alpha * q
        next_rr = (r * r).sum()
        return x + alpha * p, r, r + next_rr / rr * p, next_rr

    directions = [(k // 3 - 1, k % 3 - 1) for k in range(9)]

    def equilibrium(density: Array, ux: Array, uy: Array) -> tuple[Array, ...]:
        def towards(cy: int, cx: int) -> Array:
            weight = (4 if cx == 0 else 1) * (4 if cy == 0 else 1) / 36
            along = 3 * (cx * ux + cy * uy)
            return weight * density * (1 + along + 0.5 * along * along - 1.5 * (ux * ux + uy * uy))

        return tuple(towards(cy, cx) for cy, cx in directions)

    def lbm_step(*old: Array) -> tuple[Array, ...]:
        f = [xp.roll(old[k], directions[k], (0, 1)) for k in range(9)]
        density = sum(f)
        ux = sum(directions[k][1] * f[k] for k in range(9)) / density
        uy = sum(directions[k][0] * f[k] for k in range(9)) / density
        settled = equilibrium(density, ux, uy)
        return tuple(f[k] + 1.25 * (settled[k] - f[k]) for k in range(9))

    def of_size(n: int) -> dict[str, Row]:
        return {
            f"cg_{n}": Row(cg_step, lambda noise: cg_start(noise(n, n)), 1e-3, lambda x, *_: x),
            f"lbm_{n}": Row(
                lbm_step,
                lambda noise: equilibrium(1, noise(n, n, limit=0.1), noise(n, n, limit=0.1)),
                1e-5,
                lambda *f: f,
            ),
        }

    return of_size(256) | of_size(4096)
