"""The statements of ../everyday for the Python peers."""

from peers import Array, Function, Peer
from reductions import reductions
from rows import Row, on

N = 1 << 26


def tap(k: int, width: int) -> slice:
    return slice(k, k + 1 - width or None)


def weight(k: int) -> float:
    return 1 / (k + 2)


def filtered(a: Array, width: int) -> Array:
    return sum(
        weight(k) * a[tap(k // width, width), tap(k % width, width)] for k in range(width**2)
    )


def laplacian(a: Array) -> Array:
    return a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1]


def stencil27(a: Array) -> Array:
    return sum(weight(k) * a[tap(k // 9, 3), tap(k // 3 % 3, 3), tap(k % 3, 3)] for k in range(27))


def star25(a: Array) -> Array:
    def at(z: int, y: int, x: int) -> Array:
        return a[tap(4 + z, 9), tap(4 + y, 9), tap(4 + x, 9)]

    def ring(r: int) -> Array:
        return at(r, 0, 0) + at(-r, 0, 0) + at(0, r, 0) + at(0, -r, 0) + at(0, 0, r) + at(0, 0, -r)

    return at(0, 0, 0) + sum(weight(k) * ring(k + 1) for k in range(4))


def weno5(u: Array) -> Array:
    def share(ideal: float, curve: Array, slope: Array) -> Array:
        return ideal / (1e-6 + 13 / 12 * curve**2 + 0.25 * slope**2) ** 2

    v = [u[tap(k, 5)] for k in range(5)]
    a = share(0.1, v[0] - 2 * v[1] + v[2], v[0] - 4 * v[1] + 3 * v[2])
    b = share(0.6, v[1] - 2 * v[2] + v[3], v[1] - v[3])
    c = share(0.3, v[2] - 2 * v[3] + v[4], 3 * v[2] - 4 * v[3] + v[4])
    return (
        a * (2 * v[0] - 7 * v[1] + 11 * v[2])
        + b * (5 * v[2] - v[1] + 2 * v[3])
        + c * (2 * v[2] + 5 * v[3] - v[4])
    ) / (6 * (a + b + c))


def runge_kutta(y: Array, growth: Array) -> Array:
    def slope(at: Array) -> Array:
        return growth * at * (1 - at)

    k1 = slope(y)
    k2 = slope(y + 0.05 * k1)
    k3 = slope(y + 0.05 * k2)
    return y + 0.1 / 6 * (k1 + 2 * k2 + 2 * k3 + slope(y + 0.1 * k3))


def stencils(peer: Peer) -> dict[str, Row]:
    xp = peer.xp
    square, cube = on((8192, 8192)), on((400, 400, 400))

    def sobel(image: Array) -> Array:
        a = peer.astype(image, "float32")
        rows = a[:-2] + 2 * a[1:-1] + a[2:]
        columns = a[:, :-2] + 2 * a[:, 1:-1] + a[:, 2:]
        return xp.sqrt((rows[:, 2:] - rows[:, :-2]) ** 2 + (columns[2:] - columns[:-2]) ** 2)

    def life(cells: Array) -> Array:
        column = cells + xp.roll(cells, 1, 0) + xp.roll(cells, -1, 0)
        around = column + xp.roll(column, 1, 1) + xp.roll(column, -1, 1) - cells
        return peer.astype((around == 3) | ((around == 2) & (cells == 1)), "uint8")

    def periodic(a: Array) -> Array:
        return xp.roll(a, 1, 0) + xp.roll(a, -1, 0) + xp.roll(a, 1, 1) + xp.roll(a, -1, 1) - 4 * a

    def upwind(u: Array) -> Array:
        left = xp.roll(u, 1, 1)
        flux = 0.25 * (u * u + left * left) - 0.5 * xp.maximum(abs(u), abs(left)) * (u - left)
        return u - 0.1 * (xp.roll(flux, -1, 1) - flux)

    return {
        "filter5x5": Row(lambda a: filtered(a, 5), square),
        "filter3x3_f64": Row(lambda a: filtered(a, 3), on((4097, 8191), dtype="float64")),
        "stencil27": Row(stencil27, cube),
        "star25": Row(star25, cube),
        "fir16": Row(lambda a: sum(weight(k) * a[tap(k, 16)] for k in range(16)), on((N,))),
        "sobel": Row(sobel, lambda noise: (noise(8192, 8192, limit=256, dtype="uint8"),)),
        "life": Row(life, lambda noise: (noise(16384, 16384, limit=2, dtype="uint8"),), 0),
        "padded": Row(lambda a: laplacian(peer.pad(a)), square),
        "edge_blur": Row(lambda a: filtered(peer.pad_with_edges(a), 3), square),
        "biharmonic": Row(lambda a: laplacian(laplacian(a)), square),
        "biharmonic_rolls": Row(lambda a: periodic(periodic(a)), square),
        "weno5": Row(weno5, on((N // 2,), dtype="float64"), 1e-12),
        "runge_kutta": Row(runge_kutta, on((N,), (N,))),
        "upwind": Row(upwind, on((4096, 8192), dtype="float64"), 1e-14),
    }


def short_axes(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def softmax(x: Array) -> Array:
        e = xp.exp(x - xp.amax(x, 1)[:, None])
        return e / e.sum(1)[:, None]

    return {
        "distances": Row(
            lambda a, b: xp.sqrt(xp.square(a[:, None] - b).sum(2)), on((8192, 3), (8192, 3))
        ),
        "grey": Row(
            lambda x, w: peer.astype((x * (w / 3)).sum(3), "uint8"),
            lambda noise: (noise(32, 1080, 1920, 3, limit=256, dtype="uint8"), noise(3)),
            1e-2,
        ),
        "unit_vectors": Row(lambda x: x / xp.sqrt((x * x).sum(1)[:, None]), on((N // 4, 3))),
        "max_pool": Row(
            lambda x: xp.amax(x.reshape(64, 512, 2, 512, 2), (2, 4)), on((64, 1024, 1024))
        ),
        "matvec3": Row(lambda m, v: (m * v[:, None]).sum(2), on((N // 8, 3, 3), (N // 8, 3))),
        "matmul4": Row(
            lambda a, b: (a[..., None] * b[:, None]).sum(2), on((N // 32, 4, 4), (N // 32, 4, 4))
        ),
        "softmax8": Row(softmax, on((N // 8, 8))),
        "mean_of_planes": Row(lambda x: x.mean(0), on((8, N // 8))),
    }


def rearranged(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def in_half(statement: Function, *shapes: tuple[int, ...]) -> Row:
        return Row(statement, on(*shapes, dtype="float16"), 4e-3)

    def bias_gelu(x: Array, bias: Array) -> Array:
        y = x + bias
        return 0.5 * y * (1 + xp.tanh(0.7978845608 * (y + 0.044715 * y * y * y)))

    def interpolate(table: Array, unit: Array) -> Array:
        x = unit * 1024
        i = peer.astype(x, "int32")
        return table[i] + (x - xp.floor(x)) * (table[i + 1] - table[i])

    def upsample(x: Array) -> Array:
        copies = xp.broadcast_to(x[:, :, None, :, None], (16, 1024, 2, 1024, 2))
        return copies.reshape(16, 2048, 2048)

    def cross(a: Array, b: Array) -> Array:
        pairs = ((1, 2), (2, 0), (0, 1))
        return xp.stack([a[:, i] * b[:, j] - a[:, j] * b[:, i] for i, j in pairs], 1)

    def rotary(x: Array, cosine: Array, sine: Array) -> Array:
        return x * cosine + xp.concatenate([-x[..., 64:], x[..., :64]], 2) * sine

    images = (128, 256, 56, 56)
    return {
        "bias_gelu": in_half(bias_gelu, (32768, 4096), (4096,)),
        "channel_bias": in_half(
            lambda x, gain, bias: xp.clip(x * gain + bias, 0.5, None),
            images,
            (256, 1, 1),
            (256, 1, 1),
        ),
        "look_up": Row(
            lambda table, i: table[peer.astype(i, "int32")],
            lambda noise: tuple(noise(n, limit=256, dtype="uint8") for n in (256, 4 * N)),
            0,
        ),
        "interpolate": Row(interpolate, on((1025,), (N,))),
        "embedding": Row(
            lambda table, i: table[i],
            lambda noise: (noise(32768, 256), noise(N // 256, limit=32768, dtype="int32")),
        ),
        "upsample": Row(upsample, on((16, 1024, 1024))),
        "cross": Row(cross, on((N // 4, 3), (N // 4, 3))),
        "rotary": Row(rotary, on((128, 4096, 128), (4096, 128), (4096, 128))),
        "joined": Row(lambda a, b: xp.concatenate([2 * a, b], 1), on((8192, 5001), (8192, 3190))),
        "symmetric": Row(
            lambda a: peer.in_c_order(0.5 * (a + a.T)), on((5793, 5793), dtype="float64")
        ),
        "flat_transpose": Row(lambda a: 2 * a.T.reshape(-1), on((8192, 8192))),
        "to_channels_last": in_half(
            lambda x: peer.in_c_order(2 * peer.permute(x, (0, 2, 3, 1))), images
        ),
    }


def everyday(peer: Peer) -> dict[str, Row]:
    return stencils(peer) | short_axes(peer) | rearranged(peer) | reductions(peer)
