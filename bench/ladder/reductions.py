"""The statements of ../everyday/reductions.cu and algorithms.cu for the Python peers."""

from peers import Array, Peer
from rows import Noise, Row, on

N = 1 << 26


def all_pairs(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def n_body(x: Array, mass: Array) -> Array:
        d = x - x[:, None]
        inverse = ((d * d).sum(2, keepdims=True) + 0.01) ** -0.5
        return (d * (mass * inverse * inverse * inverse)).sum(1)

    def distances(a: Array, b: Array) -> Array:
        return ((a[:, None] - b) ** 2).sum(2)

    def nearest_centre(points: int, width: int) -> Row:
        return Row(lambda x, c: distances(x, c).argmin(1), on((points, width), (256, width)), 0)

    return {
        "n_body": Row(n_body, on((16384, 3), (16384, 1)), 1e-4),
        "nearest_centre": nearest_centre(1 << 18, 32),
        "nearest_centre_100": nearest_centre(1 << 16, 100),
        "kernel_sum": Row(
            lambda x, y, w: (xp.exp(-((x - y) ** 2)) * w).sum(1),
            on((16384, 1), (16384,), (16384,), dtype="float64"),
            1e-12,
        ),
        "hausdorff": Row(lambda a, b: xp.amin(distances(a, b), 1), on((32768, 2), (32768, 2))),
    }


def dependent(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def log_sum_exp(x: Array) -> Array:
        return xp.log(xp.exp(x - xp.amax(x, 1, keepdims=True)).sum(1)) + xp.amax(x, 1)

    def standardised(x: Array, axes: tuple[int, ...]) -> Array:
        d = x - x.mean(axes, keepdims=True)
        return d / xp.sqrt((d * d).mean(axes, keepdims=True) + 1e-5)

    def rms_norm(values: Array, gain: Array) -> Array:
        x = peer.astype(values, "float32")
        return peer.astype(x * ((x * x).mean(1, keepdims=True) + 1e-5) ** -0.5 * gain, "float16")

    return {
        "softmax_columns": Row(lambda x: peer.softmax(x, 0), on((4096, 16384))),
        "softmax_50257": Row(lambda x: peer.softmax(x, 1), on((1024, 50257))),
        "softmax_131072": Row(lambda x: peer.softmax(x, 1), on((512, 131072))),
        "log_sum_exp": Row(log_sum_exp, on((16, N // 16))),
        "standardise_columns": Row(lambda x: standardised(x, (0,)), on((N // 64, 64)), 1e-4),
        "batch_norm": Row(lambda x: standardised(x, (0, 2, 3)), on((64, 256, 56, 56)), 1e-4),
        "rms_norm": Row(rms_norm, on((32768, 5120), (5120,), dtype="float16"), 2e-3),
        "var_rows": Row(lambda x: peer.var(x, 1), on((N // 1000, 1000))),
        "var_columns": Row(lambda x: peer.var(x, 0), on((N // 1000, 1000)), 1e-4),
    }


def single(peer: Peer) -> dict[str, Row]:
    def residual(u: Array) -> Array:
        r = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
        return peer.xp.sqrt((r * r).sum())

    def sum_of_bytes(side: int, axis: int) -> Row:
        return Row(
            lambda x: x.sum(axis), lambda noise: (noise(side, side, limit=256, dtype="uint8"),), 0
        )

    def product(axis: int, vector: tuple[int, int]) -> Row:
        return Row(lambda a, v: (a * v).sum(axis), on((5792, 5792), vector, dtype="float64"), 1e-12)

    def sparse_rows(noise: Noise) -> tuple[Array, ...]:
        return (
            noise(1 << 20),
            noise(N // 128, 32, limit=1 << 20, dtype="int32"),
            noise(N // 128, 32),
        )

    return {
        "argmax_100": Row(lambda x: x.argmax(1), on((N // 100, 100)), 0),
        "centre_of_points": Row(lambda x: x.mean(0), on((N // 4, 3))),
        "byte_rows": sum_of_bytes(16383, 1),
        "byte_columns": sum_of_bytes(16384, 0),
        "residual": Row(residual, on((8192, 8192))),
        "sum_of_gather": Row(lambda table, i, w: (w * table[i]).sum(1), sparse_rows),
        "matvec": product(1, (1, 5792)),
        "vecmat": product(0, (5792, 1)),
    }


def algorithms(peer: Peer) -> dict[str, Row]:
    def scan(axis: int, *shape: int, dtype: str = "float32") -> Row:
        return Row(lambda x: x.cumsum(axis), on(shape, dtype=dtype), 1e-4)

    def sums_by_key(bins: int, *shape: int) -> Row:
        return Row(
            lambda keys, values: peer.sums_by_key(keys, values, bins),
            lambda noise: (noise(shape[0], limit=bins, dtype="int32"), noise(*shape)),
            1e-3,
        )

    def counts(bins: int) -> Row:
        return Row(lambda x: peer.histogram(x, bins), on((N,)), 0)

    return {
        "scan_whole": scan(0, N),
        "scan_few_rows": scan(1, 16, N // 16),
        "scan_short_rows": scan(1, N // 100, 100),
        "scan_columns": scan(0, 8192, 8192),
        "scan_few_columns": scan(0, N // 64, 32, dtype="float64"),
        "running_mean": Row(
            lambda x: x.cumsum(1) / peer.astype(peer.arange(8192) + 1, "float32"), on((8192, 8192))
        ),
        "sums_by_64_keys": sums_by_key(64, N),
        "sums_by_4096_keys": sums_by_key(4096, N),
        "sums_of_clusters": sums_by_key(100, N // 32, 32),
        "histogram_256": counts(256),
        "histogram_4096": counts(4096),
        "sort_256": Row(peer.sort_rows, on((N // 256, 256)), 0),
        "sort_2000": Row(peer.sort_rows, on((N // 2000, 2000)), 0),
        "argsort_50": Row(peer.argsort_rows, on((N // 50, 50)), 0),
        "extract_half": Row(lambda x: x[x > 0.5], on((N,)), 0, compiles=False),
        "nonzero_sparse": Row(lambda x: peer.xp.where(x > 0.99)[0], on((N,)), 0, compiles=False),
    }


def reductions(peer: Peer) -> dict[str, Row]:
    return all_pairs(peer) | dependent(peer) | single(peer) | algorithms(peer)
