"""The programs of ../fields/programs.hpp for the Python peers, statement for statement."""

from peers import Array, Peer
from programs import ALL, CORE, HI, IN, LO, Program, State
from rows import on


def physics(peer: Peer) -> dict[str, Program]:
    xp, put = peer.xp, peer.put

    def add_inside(a: Array, change: Array) -> Array:
        return put(a, (IN, IN), a[IN, IN] + change)

    def shallow_water(h: Array, u: Array, v: Array) -> State:
        east = u * (1 + 0.5 * (h + xp.roll(h, -1, 1)))
        north = v * (1 + 0.5 * (h + xp.roll(h, -1, 0)))
        h = h - 0.05 * (east - xp.roll(east, 1, 1) + north - xp.roll(north, 1, 0))
        u = u + (0.01 * v - 0.05 * (xp.roll(h, -1, 1) - h))
        return h, u, v - (0.01 * u + 0.05 * (xp.roll(h, -1, 0) - h))

    def acoustic_waves(p: Array, old: Array, speed: Array, sponge: Array) -> State:
        def ring(r: int) -> Array:
            back, ahead = slice(2 - r, -2 - r), slice(2 + r, len(p) - 2 + r)
            return p[back, CORE] + p[ahead, CORE] + p[CORE, back] + p[CORE, ahead]

        laplacian = 4 / 3 * ring(1) - ring(2) / 12 - 5 * p[CORE, CORE]
        new = (2 * p[CORE, CORE] - old[CORE, CORE] + 0.2 * speed * laplacian) * (1 - 0.01 * sponge)
        old = put(old, (CORE, CORE), new)
        return put(old, (100, 100), old[100, 100] + 0.5), p, speed, sponge

    def elastic_waves(
        vx: Array, vz: Array, xx: Array, zz: Array, xz: Array, stiffness: Array
    ) -> State:
        vx = add_inside(vx, 0.3 * (xx[IN, HI] - xx[IN, IN] + xz[IN, IN] - xz[LO, IN]))
        vz = add_inside(vz, 0.3 * (xz[IN, IN] - xz[IN, LO] + zz[HI, IN] - zz[IN, IN]))
        across, down = vx[IN, IN] - vx[IN, LO], vz[IN, IN] - vz[LO, IN]
        xx = add_inside(xx, 0.3 * stiffness * (3 * across + down))
        zz = add_inside(zz, 0.3 * stiffness * (across + 3 * down))
        xz = add_inside(xz, 0.3 * stiffness * (vx[HI, IN] - vx[IN, IN] + vz[IN, HI] - vz[IN, IN]))
        return vx, vz, xx, zz, xz, stiffness

    def polymer(x: Array, velocity: Array, force: Array) -> State:
        velocity = velocity + 0.01 * force
        x = x + 0.02 * velocity
        bond = xp.roll(x, -1, 0) - x
        pull = bond * (1 - 0.5 / xp.sqrt((bond * bond).sum(1, keepdims=True) + 0.01))
        force = pull - xp.roll(pull, 1, 0)
        velocity = velocity + 0.01 * force
        return x, velocity * xp.sqrt(0.9 + 0.03 / (velocity * velocity).mean()), force

    return {
        "shallow_water": Program(shallow_water, on(*3 * [(4000, 4000)])),
        "acoustic_waves": Program(acoustic_waves, on(*2 * [(5000, 5000)], *2 * [(4996, 4996)])),
        "elastic_waves": Program(elastic_waves, on(*5 * [(3000, 3000)], (2998, 2998))),
        "polymer": Program(polymer, on(*3 * [(4000000, 3)])),
    }


def estimates(peer: Peer) -> dict[str, Program]:
    xp, put = peer.xp, peer.put

    def denoise(u: Array, noisy: Array, px: Array, py: Array) -> State:
        gx, gy = xp.roll(u, -1, 1) - u, xp.roll(u, -1, 0) - u
        norm = 1 + 1.25 * xp.sqrt(gx * gx + gy * gy)
        px, py = (px + 1.25 * gx) / norm, (py + 1.25 * gy) / norm
        return noisy + 0.1 * (px - xp.roll(px, 1, 1) + py - xp.roll(py, 1, 0)), noisy, px, py

    def american_puts(v: Array, strike: Array, variance: Array, price: Array) -> State:
        spread = 0.4 * variance * (v[:, HI] - 2 * v[:, IN] + v[:, LO])
        held = 0.999 * v[:, IN] + spread + 0.01 * (v[:, HI] - v[:, LO])
        v = put(v, (ALL, IN), xp.maximum(held, strike - price[:, IN]))
        return put(put(v, (ALL, 0), strike[:, 0]), (ALL, -1), 0), strike, variance, price

    def mixture(centre: Array, variance: Array, weight: Array, x: Array) -> State:
        spread = variance + 0.01
        density = weight * xp.exp(-0.5 * (x - centre) ** 2 / spread) / xp.sqrt(spread)
        share = density / density.sum(1, keepdims=True)
        weight = peer.column_means(share)
        centre = peer.column_means(share * x) / weight
        return centre, peer.column_means(share * (x - centre) ** 2) / weight, weight, x

    def adam(w: Array, first: Array, second: Array, target: Array) -> State:
        gradient = 2 * (w - target)
        gradient = gradient * xp.clip(1000 / xp.sqrt((gradient * gradient).sum()), None, 1)
        first = 0.9 * first + 0.1 * gradient
        second = 0.999 * second + 0.001 * gradient * gradient
        return w - 0.01 * (first / (xp.sqrt(second) + 0.001) + 0.01 * w), first, second, target

    return {
        "denoise": Program(denoise, on(*4 * [(3000, 3000)])),
        "american_puts": Program(american_puts, on((50000, 401), (50000, 1), (50000, 1), (1, 401))),
        "mixture": Program(mixture, on(*3 * [(1, 5)], (5000000, 1))),
        "adam": Program(adam, on(*4 * [(25000000,)])),
    }


def field_programs(peer: Peer) -> dict[str, Program]:
    return physics(peer) | estimates(peer)
