"""The statements of ../fields for the Python peers."""

import math

from everyday import tap
from peers import Array, Function, Peer
from rows import AFTER, BEFORE, INNER, Noise, Row, on

GLOBE, LEVELS, LATITUDES = (60, 721, 1440), (60, 1, 1), (721, 1)
VIDEO = (60, 1080, 1920)


def centred(a: Array, axis: int | tuple[int, ...]) -> Array:
    return a - a.mean(axis, keepdims=True)


def arakawa(p: Array, q: Array) -> Array:
    def across(a: Array) -> Array:
        return a[:, AFTER] - a[:, BEFORE]

    def down(a: Array) -> Array:
        return a[AFTER] - a[BEFORE]

    def flux(a: Array, b: Array) -> Array:
        return across(a[INNER] * down(b)) - down(a[:, INNER] * across(b))

    plain = across(p)[INNER] * down(q)[:, INNER] - down(p)[:, INNER] * across(q)[INNER]
    return (plain + flux(p, q) - flux(q, p)) / 12


def richardson(theta: Array, u: Array, v: Array) -> Array:
    shear = (u[1:] - u[:-1]) ** 2 + (v[1:] - v[:-1]) ** 2 + 0.01
    return 9.81 / (300 + 0.5 * (theta[1:] + theta[:-1])) * (theta[1:] - theta[:-1]) / shear


def acoustic(p: Array, old: Array, speed: Array) -> Array:
    def at(y: int, x: int) -> Array:
        return p[tap(4 + y, 9), tap(4 + x, 9)]

    def ring(r: int) -> Array:
        return at(r, 0) + at(-r, 0) + at(0, r) + at(0, -r)

    rings = 1.6 * ring(1) - 0.2 * ring(2) + 0.0254 * ring(3) - 0.00179 * ring(4)
    return 2 * at(0, 0) - old + speed**2 * (-5.694 * at(0, 0) + rings)


def staggered_force(xx: Array, xy: Array, xz: Array, density: Array) -> Array:
    def slope(at: Function) -> Array:
        return 1.125 * (at(2) - at(1)) - (at(3) - at(0)) / 24

    here = tap(1, 4)
    return (
        slope(lambda k: xx[here, here, tap(k, 4)])
        + slope(lambda k: xy[here, tap(k, 4), here])
        + slope(lambda k: xz[tap(k, 4), here, here])
    ) / (1 + density)


def earth(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def relative_humidity(t: Array, q: Array, p: Array) -> Array:
        saturated = 6.112 * xp.exp(17.67 * (30 * t) / (30 * t + 243.5))
        return xp.clip(0.02 * q * (500 + 500 * p) / (0.622 + 0.00756 * q) / saturated, 0, 1)

    def sea_density(t: Array, s: Array, depth: Array) -> Array:
        t, s = 30 * t, 40 * s
        pure = -0.157 + t * (6.79e-2 + t * (-9.1e-3 + t * 1e-4))
        return (
            pure + s * (0.824 + t * (-4.09e-3 + t * 7.6e-5)) - 5.7e-3 * s * xp.sqrt(s) + 20 * depth
        )

    def vorticity(u: Array, v: Array, latitude: Array) -> Array:
        width = xp.cos(latitude)
        flow = u * width
        turning = (xp.roll(v, -1, 2) - xp.roll(v, 1, 2))[:, INNER]
        return (turning - (flow[:, AFTER] - flow[:, BEFORE])) / (2 * width[INNER])

    def semi_lagrangian(q: Array, dy: Array, dx: Array) -> Array:
        dy, dx = 3 * dy, 3 * dx
        i = peer.arange(6000)[:, None] + peer.astype(dy, "int32")
        j = peer.arange(6000) + peer.astype(dx, "int32")
        y, x = dy - xp.floor(dy), dx - xp.floor(dx)
        upper = (1 - x) * q[i, j] + x * q[i, j + 1]
        return (1 - y) * upper + y * ((1 - x) * q[i + 1, j] + x * q[i + 1, j + 1])

    def ocean_mean(t: Array, floor_depth: Array, depth: Array, latitude: Array) -> Array:
        area = xp.where(depth < floor_depth, xp.cos(latitude), 0)
        return (t * area).sum((1, 2)) / (area.sum((1, 2)) + 1)

    def moveout(traces: Array, offset: Array, speed: Array) -> Array:
        vertical = peer.astype(peer.arange(1500), "float32")
        time = xp.sqrt(vertical**2 + (1000 * offset / (1 + speed)) ** 2)
        trace, sample = peer.arange(30000)[:, None], peer.astype(time, "int32")
        share = time - xp.floor(time)
        return (1 - share) * traces[trace, sample] + share * traces[trace, sample + 1]

    return {
        "potential_temperature": Row(
            lambda t, p: (250 + 50 * t) * (1000 / (200 + 800 * p)) ** 0.286, on(GLOBE, GLOBE)
        ),
        "relative_humidity": Row(relative_humidity, on(GLOBE, GLOBE, LEVELS)),
        "sea_density": Row(sea_density, on(GLOBE, GLOBE, LEVELS)),
        "hydrostatic": Row(lambda rho, dz: xp.cumsum(9.81 * rho * dz, 0), on(GLOBE, LEVELS)),
        "vorticity": Row(vorticity, on(GLOBE, GLOBE, LATITUDES)),
        "arakawa": Row(arakawa, on((6000, 6000), (6000, 6000))),
        "zonal_anomaly": Row(lambda t: centred(t, 2), on(GLOBE)),
        "eddy_flux": Row(lambda v, t: (centred(v, 2) * centred(t, 2)).mean(2), on(GLOBE, GLOBE)),
        "richardson": Row(richardson, on(GLOBE, GLOBE, GLOBE)),
        "semi_lagrangian": Row(semi_lagrangian, on((6004, 6004), (6000, 6000), (6000, 6000))),
        "ocean_mean": Row(ocean_mean, on(GLOBE, GLOBE[1:], LEVELS, LATITUDES)),
        "acoustic": Row(acoustic, on((6008, 6008), (6000, 6000), (6000, 6000))),
        "staggered_force": Row(staggered_force, on(*3 * [(303, 303, 303)], (300, 300, 300))),
        "imaging": Row(
            lambda s, r: (s * r).sum(0) / ((s**2).sum(0) + 0.001), on(*2 * [(150, 401, 1001)])
        ),
        # A time of 1500 is rounded to a ten-thousandth of a sample.
        "moveout": Row(moveout, on((30000, 2001), (30000, 1), (1500,)), 1e-3),
        "semblance": Row(lambda g: g.sum(1) ** 2 / (60 * (g**2).sum(1)), on((500, 60, 2001))),
    }


def molecules(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def lennard_jones(x: Array) -> Array:
        apart = x[:, None] - x
        r2 = ((20 * (apart - xp.round(apart))) ** 2).sum(2) + 0.8
        s6 = 1 / (r2 * r2 * r2)
        return (4 * (s6 * s6 - s6)).sum(1)

    def neighbour_forces(x: Array, neighbours: Array) -> Array:
        apart = x[:, None] - x[neighbours]
        r2 = (apart**2).sum(2, keepdims=True) + 0.1
        return (apart * xp.exp(-r2) / r2).sum(1)

    def with_neighbours(noise: Noise) -> tuple[Array, ...]:
        return noise(500000, 3), noise(500000, 48, limit=500000, dtype="int32")

    def bond_angles(x: Array) -> Array:
        bond = x[1:] - x[:-1]
        a, b = bond[:-1], bond[1:]
        return -(a * b).sum(1) / (xp.sqrt((a * a).sum(1)) * xp.sqrt((b * b).sum(1)))

    def structure_factor(k: Array, x: Array) -> Array:
        phase = 10 * (k[:, None] * x).sum(2)
        return xp.cos(phase).sum(1) ** 2 + xp.sin(phase).sum(1) ** 2

    return {
        "lennard_jones": Row(lennard_jones, on((12000, 3))),
        "neighbour_forces": Row(neighbour_forces, with_neighbours),
        "bond_angles": Row(bond_angles, on((16000000, 3))),
        "structure_factor": Row(structure_factor, on((3000, 3), (30000, 3))),
        "mean_displacement": Row(lambda x: ((x - x[0]) ** 2).sum(2).mean(1), on((1000, 20000, 3))),
    }


def media(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def pixels(*shapes: tuple[int, ...]) -> Function:
        return lambda noise: tuple(noise(*shape, limit=256, dtype="uint8") for shape in shapes)

    def decimate(x: Array, taps: Array) -> Array:
        return sum(x[k : len(x) - 23 + k : 4] * taps[k] for k in range(24))

    def demodulate(samples: Array) -> Array:
        i, q = samples[:, 0], samples[:, 1]
        return xp.arctan2(q[1:] * i[:-1] - i[1:] * q[:-1], i[1:] * i[:-1] + q[1:] * q[:-1])

    def speech_frames(x: Array, window: Array) -> Array:
        emphasised = x[1:] - 0.97 * x[:-1]
        return emphasised[160 * peer.arange(120000)[:, None] + peer.arange(400)] * window

    def bilateral(image: Array) -> Array:
        at = [image[tap(k // 3, 3), tap(k % 3, 3)] for k in range(9)]
        weights = [xp.exp(-8 * (each - at[4]) ** 2) for each in at]
        return sum(weights[k] * at[k] for k in range(9)) / sum(weights)

    def dilate(a: Array) -> Array:
        rows = xp.maximum(xp.maximum(a[:, BEFORE], a[:, INNER]), a[:, AFTER])
        return xp.maximum(xp.maximum(rows[..., BEFORE], rows[..., INNER]), rows[..., AFTER])

    def demosaic(frames: Array) -> Array:
        raw = peer.astype(frames, "float32")
        green = 0.5 * (raw[:, ::2, 1::2] + raw[:, 1::2, ::2])
        return xp.stack([raw[:, ::2, ::2], green, raw[:, 1::2, 1::2]], 3)

    def red_from_yuv(luma: Array, chroma: Array) -> Array:
        spread = peer.astype(chroma, "float32")[:, :, None, :, None]
        red = peer.astype(luma, "float32").reshape(60, 540, 2, 960, 2) + 1.402 * (spread - 128)
        return peer.astype(xp.clip(red, 0, 255), "uint8").reshape(VIDEO)

    def block_differences(video: Array) -> Array:
        frames = peer.astype(video, "int32")
        return abs(frames[1:] - frames[:-1]).reshape(59, 135, 8, 240, 8).sum((2, 4))

    return {
        "decimate": Row(decimate, on((60000000,), (24,))),
        "demodulate": Row(demodulate, on((40000000, 2))),
        "speech_frames": Row(speech_frames, on((160 * 120000 + 241,), (400,))),
        "bilateral": Row(bilateral, on((4320, 7680))),
        "dilate": Row(dilate, pixels(VIDEO)),
        "demosaic": Row(demosaic, pixels(VIDEO)),
        "red_from_yuv": Row(red_from_yuv, pixels(VIDEO, (60, 540, 960))),
        "integral_image": Row(lambda a: xp.cumsum(xp.cumsum(a, 1), 2), on((20, 1080, 1920))),
        "block_differences": Row(block_differences, pixels(VIDEO)),
    }


def statistics(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def price_paths(z: Array) -> Array:
        return 100 * xp.exp(xp.cumsum(0.0002 + 0.04 * (z - 0.5), 1))

    def bond_prices(coupons: Array, rate: Array) -> Array:
        years = peer.astype(peer.arange(30) + 1, "float32")
        return (coupons * xp.exp(-0.1 * rate * years)).sum(1)

    def sharpe(prices: Array) -> Array:
        logs = xp.log(1 + prices)
        returns = logs[1:] - logs[:-1] + 0.01
        return returns.mean(0) / xp.sqrt(peer.var(returns, 0))

    def rolling_volatility(x: Array) -> Array:
        days = [x[tap(k, 20)] for k in range(20)]
        mean = sum(days) / 20
        return xp.sqrt(sum((day - mean) ** 2 for day in days) / 20)

    def responsibilities(x: Array, centres: Array, precision: Array) -> Array:
        return peer.softmax(-4 * (precision * (x[:, None] - centres) ** 2).sum(2))

    def kurtosis(x: Array) -> Array:
        squares = centred(x, 1) ** 2
        return (squares**2).mean(1) / squares.mean(1) ** 2

    def chi_square(counts: Array) -> Array:
        expected = counts.sum(1, keepdims=True) * counts.sum(0) / counts.sum()
        return ((counts - expected) ** 2 / expected).sum()

    def logistic_gradient(x: Array, weights: Array, y: Array) -> Array:
        return ((1 / (1 + xp.exp(-(x * (weights - 0.5)).sum(1, keepdims=True))) - y) * x).mean(0)

    def pearson(x: Array, y: Array) -> Array:
        a, b = centred(x, 0), y - y.mean()
        return (a * b).sum(0) / xp.sqrt((a * a).sum(0) * (b * b).sum())

    # CuPy adds long columns one element after another, and the terms of these cancel.
    cancelling = 1e-4
    return {
        "price_paths": Row(price_paths, on((250000, 252))),
        "asian_payoff": Row(
            lambda z: xp.clip(price_paths(z).mean(1) - 100, 0, None), on((250000, 252))
        ),
        "bond_prices": Row(bond_prices, on((2000000, 30), (2000000, 1))),
        "sharpe": Row(sharpe, on((2520, 25000)), cancelling),
        "rolling_volatility": Row(rolling_volatility, on((2520, 12000))),
        "responsibilities": Row(responsibilities, on((2000000, 6), (12, 6), (12, 6))),
        "kurtosis": Row(kurtosis, on((12000, 5000))),
        "chi_square": Row(chi_square, on((9000, 7000))),
        "logistic_gradient": Row(
            logistic_gradient, on((1200000, 50), (50,), (1200000, 1)), cancelling
        ),
        "pearson": Row(pearson, on((200000, 300), (200000, 1)), cancelling),
    }


def layers(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def swiglu(x: Array) -> Array:
        gate = x[:, :11008]
        return gate / (1 + xp.exp(-gate)) * x[:, 11008:]

    def cross_entropy(logits: Array, labels: Array) -> Array:
        top = xp.amax(logits, 1)
        total = xp.log(xp.exp(logits - top[:, None]).sum(1)) + top
        return total - logits[peer.arange(2048), labels]

    def with_labels(noise: Noise) -> tuple[Array, ...]:
        return noise(2048, 32000), noise(2048, limit=32000, dtype="int32")

    def group_norm(x: Array, gain: Array) -> Array:
        rest = centred(x, (1, 3))
        return gain * rest / xp.sqrt((rest**2).mean((1, 3), keepdims=True) + 1e-5)

    def causal_softmax(scores: Array) -> Array:
        place = peer.arange(1024)
        return peer.softmax(xp.where(place <= place[:, None], 0.125 * scores, -math.inf))

    def layernorm_backward(
        normalised: Array, upstream: Array, gain: Array, inverse: Array
    ) -> Array:
        g = upstream * gain
        return inverse * (centred(g, 1) - normalised * (g * normalised).mean(1, keepdims=True))

    def quantise(x: Array) -> Array:
        x = x - 0.5
        return peer.astype(xp.round(127 * x / xp.amax(abs(x), 1, keepdims=True)), "int8")

    def depthwise(x: Array, weights: Array) -> Array:
        return xp.clip(
            sum(weights[k] * x[:, tap(k // 3, 3), tap(k % 3, 3)] for k in range(9)), 0, 6
        )

    return {
        "swiglu": Row(swiglu, on((4096, 2 * 11008), dtype="float16"), 2e-3),
        "cross_entropy": Row(cross_entropy, with_labels),
        "group_norm": Row(group_norm, on((48, 4096, 32, 10), (32, 10))),
        "causal_softmax": Row(causal_softmax, on((60, 1024, 1024))),
        "layernorm_backward": Row(
            layernorm_backward, on((50000, 768), (50000, 768), (768,), (50000, 1))
        ),
        # A quotient near a half may round either way.
        "quantise": Row(quantise, on((12000, 5120)), 1 / 126),
        "depthwise": Row(depthwise, on((96, 58, 58, 144), (9, 144))),
    }


def fields(peer: Peer) -> dict[str, Row]:
    return earth(peer) | molecules(peer) | media(peer) | statistics(peer) | layers(peer)
