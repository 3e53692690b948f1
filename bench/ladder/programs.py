"""The programs of ../programs/programs.hpp for the Python peers, statement for statement."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from peers import Array, Function, Peer
from rows import STEPS, Noise, on

State = tuple[Array, ...]

ALL, IN, LO, HI, AFTER, BEFORE, CORE = np.s_[:, 1:-1, :-2, 2:, 1:, :-1, 2:-2]
LEVELS = 160


@dataclass
class Program:
    """`step` takes the arrays and returns them, with the result first."""

    step: Function
    state: Callable[[Noise], State]
    steps: int = STEPS
    # A step of hundreds of statements compiles only as a loop, which PyTorch does not have.
    has_long_loop: bool = False


def around(a: Array) -> Array:
    return a[IN, HI] + a[IN, LO] + a[HI, IN] + a[LO, IN]


def time_loops(peer: Peer) -> dict[str, Program]:
    put = peer.put

    def jacobi(a: Array, b: Array) -> State:
        b = put(b, (IN, IN), 0.25 * around(a))
        return put(a, (IN, IN), 0.25 * around(b)), b

    def heat(a: Array, b: Array) -> State:
        def sweep(to: Array, a: Array) -> Array:
            sides = around(a[..., IN]) + a[IN, IN, LO] + a[IN, IN, HI]
            return put(to, (IN, IN, IN), 0.25 * a[IN, IN, IN] + 0.125 * sides)

        b = sweep(b, a)
        return sweep(a, b), b

    def fdtd(hz: Array, ex: Array, ey: Array) -> State:
        ey = put(ey, 0, 0.5)
        ey = put(ey, AFTER, ey[AFTER] - 0.5 * (hz[AFTER] - hz[BEFORE]))
        ex = put(ex, (ALL, AFTER), ex[:, AFTER] - 0.5 * (hz[:, AFTER] - hz[:, BEFORE]))
        curl = ex[BEFORE, AFTER] - ex[BEFORE, BEFORE] + ey[AFTER, BEFORE] - ey[BEFORE, BEFORE]
        return put(hz, (BEFORE, BEFORE), hz[BEFORE, BEFORE] - 0.7 * curl), ex, ey

    def laplacian(a: Array) -> Array:
        return sum(peer.xp.roll(a, shift, axis) for axis in (0, 1) for shift in (1, -1)) - 4 * a

    def gray_scott(u: Array, v: Array) -> State:
        reaction = 0.1 * u * v * v
        return (
            u + (0.16 * laplacian(u) - reaction + 0.035 * (1 - u)),
            v + (0.08 * laplacian(v) + reaction - 0.1 * v),
        )

    return {
        "jacobi": Program(jacobi, on(*2 * [(8192, 8192)])),
        "jacobi_f64": Program(jacobi, on(*2 * [(8192, 8192)], dtype="float64")),
        "fdtd_f64": Program(fdtd, on(*3 * [(4096, 4096)], dtype="float64")),
        "gray_scott": Program(gray_scott, on(*2 * [(4096, 4096)])),
        "heat_400": Program(heat, on(*2 * [(400, 400, 400)])),
        "heat_120": Program(heat, on(*2 * [(120, 120, 120)])),
        "heat_120_f64": Program(heat, on(*2 * [(120, 120, 120)], dtype="float64")),
    }


def single_steps(peer: Peer) -> dict[str, Program]:
    put = peer.put

    def chain(_: Array, field: Array, coefficient: Array) -> State:
        laplacian = 4 * field[IN, IN] - around(field)
        down = laplacian[AFTER, IN] - laplacian[BEFORE, IN]
        down = peer.xp.where(down * (field[2:-1, CORE] - field[1:-2, CORE]) > 0, 0, down)
        across = laplacian[IN, AFTER] - laplacian[IN, BEFORE]
        across = peer.xp.where(across * (field[CORE, 2:-1] - field[CORE, 1:-2]) > 0, 0, across)
        fluxes = down[AFTER] - down[BEFORE] + across[:, AFTER] - across[:, BEFORE]
        return field[CORE, CORE] - coefficient * fluxes, field, coefficient

    def chain_state(noise: Noise, dtype: str) -> State:
        field, coefficient = on((260, 260, LEVELS), (256, 256, LEVELS), dtype=dtype)(noise)
        return 0 * coefficient, field, coefficient

    def tridiagonal(d: Array, c: Array, *system: Array) -> State:
        below, middle, above, right = system

        def forward(k: int, known: State) -> State:
            c, d = known
            inverse = 1 / (middle[..., k] - c[..., k - 1] * below[..., k])
            c = put(c, (..., k), above[..., k] * inverse)
            return c, put(d, (..., k), (right[..., k] - d[..., k - 1] * below[..., k]) * inverse)

        def back(done: int, d: Array) -> Array:
            k = LEVELS - 1 - done
            return put(d, (..., k), d[..., k] - c[..., k] * d[..., k + 1])

        c = put(c, (..., 0), above[..., 0] / middle[..., 0])
        d = put(d, (..., 0), right[..., 0] / middle[..., 0])
        c, d = peer.loop(1, LEVELS, forward, (c, d))
        return peer.loop(1, LEVELS, back, d), c, *system

    def system(noise: Noise, dtype: str) -> State:
        below, middle, above, right = on(*4 * [(256, 256, LEVELS)], dtype=dtype)(noise)
        return 0 * right, 0 * right, below, middle + 3, above, right

    return {
        "chain": Program(chain, lambda noise: chain_state(noise, "float32"), 1),
        "chain_f64": Program(chain, lambda noise: chain_state(noise, "float64"), 1),
        "tridiagonal": Program(tridiagonal, lambda noise: system(noise, "float32"), 1, True),
        "tridiagonal_f64": Program(tridiagonal, lambda noise: system(noise, "float64"), 1, True),
    }


def small_solvers(peer: Peer) -> dict[str, Program]:
    put = peer.put

    def relaxed(p: Array, load: Array) -> Array:
        p = put(p, (IN, IN), 0.25 * around(p) - load)
        p = put(p, (ALL, -1), p[:, -2])
        p = put(p, (ALL, 0), p[:, 1])
        p = put(p, 0, p[1])
        return put(p, -1, 0)

    def cavity(p: Array, load: Array, _: Array) -> State:
        p = peer.loop(0, 19, lambda _, p: relaxed(p, 0.001 * load[IN, IN]), p)
        old = 1 * p
        p = relaxed(p, 0.001 * load[IN, IN])
        return p, load, abs(p - old).sum()

    def cavity_state(noise: Noise) -> State:
        p, load = on((201, 201), (201, 201), dtype="float64")(noise)
        return p, load, p.sum()

    def across(a: Array) -> Array:
        return 0.5 * (a[IN, HI] - a[IN, LO])

    def down(a: Array) -> Array:
        return 0.5 * (a[HI, IN] - a[LO, IN])

    def lid_flow(u: Array, v: Array, p: Array) -> State:
        def moved(a: Array) -> Array:
            carried = u[IN, IN] * across(a) + v[IN, IN] * down(a)
            return a[IN, IN] - 0.1 * carried + 0.1 * (around(a) - 4 * a[IN, IN])

        def walled(a: Array, lid: float) -> Array:
            return put(put(put(put(a, 0, 0), (ALL, 0), 0), (ALL, -1), 0), -1, lid)

        next_u, next_v = moved(u), moved(v)
        u, v = put(u, (IN, IN), next_u), put(v, (IN, IN), next_v)
        divergence = across(u) + down(v)
        p = peer.loop(0, 8, lambda _, p: relaxed(p, 0.25 * divergence), p)
        u = put(u, (IN, IN), u[IN, IN] - across(p))
        v = put(v, (IN, IN), v[IN, IN] - down(p))
        return walled(u, 1), walled(v, 0), p

    return {
        "cavity_f64": Program(cavity, cavity_state),
        "lid_flow": Program(lid_flow, on(*3 * [(257, 257)])),
    }


def programs(peer: Peer) -> dict[str, Program]:
    return time_loops(peer) | single_steps(peer) | small_solvers(peer)
