"""NumPy's answers for the functions that are not element-wise, by the names of their cases."""

import numpy as np

rng = np.random.default_rng(1)

a = rng.normal(size=(4, 5, 6))
b = rng.normal(size=(4, 5, 6))
z = rng.normal(size=(4, 5, 6)) + 1j * rng.normal(size=(4, 5, 6))
n = rng.integers(-4, 4, (4, 5, 6)).astype("i4")
i = rng.integers(-4, 4, (2, 3)).astype("i4")
OPERANDS = {"a": a, "b": b, "z": z, "n": n, "i": i}


def changed(array, change):
    result = array.copy()
    change(result)
    return result


def generators():
    yield "zeros", np.zeros((2, 3)) + np.zeros_like(i)
    yield "ones", np.ones((2, 3), "f4")
    yield "like", np.ones_like(n) + np.full_like(n, 3) + np.full(6, 2, "i4")
    yield "eye", np.eye(3, 5, 1)
    yield "arange", np.arange(0.5, -3, -0.3)
    yield "linspace", np.linspace(-1, 2, 7, endpoint=False)
    yield "indices", np.indices((3, 4))[1]


def rearrangements():
    yield "index", a[1, ::-2, None, 1:-1]
    yield "transpose", a.T
    yield "permute_dims", np.permute_dims(a, (1, 2, 0))
    yield "flip", np.flip(a, (0, 2))
    yield "squeeze", np.expand_dims(np.squeeze(a[:, :1], 1), 2)
    yield "broadcast_to", np.broadcast_to(a[:1], (2, 5, 6))
    yield "reshape", (a.T + b.T[0]).reshape(10, -1)
    yield "view_as", a.view("i4")
    yield "parts", z.real - 2 * z.imag
    yield "astype", (a * 10).astype("i2")
    yield "checked_astype", n.astype("i1")
    yield "map", np.vectorize(lambda x, y: x if x > 0 else y)(a, b)
    yield "isclose", np.isclose(z, z + a / 100, 1e-3, 2e-3)
    yield "agreement", np.array([np.allclose(a, b), np.allclose(a, b, 0, 9), np.array_equal(a, a)])
    yield from zip(("frexp.0", "frexp.1"), np.frexp(a), strict=True)
    yield from zip(("modf.0", "modf.1"), np.modf(a), strict=True)
    yield from (("sin", np.sin(a)), ("cos", np.cos(a)))


def shifts():
    widths = ((0, 0), (7, 1), (2, 13))
    yield "roll", np.roll(a, -7, 1)
    yield "roll.flat", np.roll(a, 11)
    yield "roll.axes", np.roll(a, (1, 4), (2, 0))
    yield "pad", np.pad(a, widths, constant_values=1.5)
    for mode in ("edge", "wrap", "reflect"):
        yield f"pad.{mode}", np.pad(a, widths, mode)
    yield "concat", np.concat((a, b[:, :2], n), 1)
    yield "stack", np.stack((a, b), -2)
    yield "diff", np.diff(a, 2, 1)


def indexing():
    yield "take", np.take(a.T, i * 20)
    yield "take.axis", np.take(a, i, 1)
    yield "take_along_axis", np.take_along_axis(a, n[:1], 1)
    yield "gather", a[i, i[0]]
    yield "put", changed(a, lambda out: np.put(out, np.arange(-30, 30, 2), b[0]))
    yield "scatter_add", changed(a, lambda out: np.add.at(out, (slice(None), i), b[0, 0]))


def reductions():
    yield "sum", n.sum((0, 2))
    yield "prod", a.prod(1)
    yield "min", a.min(0)
    yield "max", a.max(-1, keepdims=True)
    yield "mean", z.mean(1)
    yield "var", a.var(1, ddof=1)
    yield "stddev", a.std()
    yield "any", (n > 2).any(0)
    yield "all", n.all(1)
    yield "count_nonzero", np.count_nonzero(n, 2)
    yield "argmin", n.argmin(1)
    yield "argmax", n.argmax()
    yield "vector_norm", np.linalg.vector_norm(z, axis=2)
    yield "dot", np.dot(a[0, 0], b[1, 1])
    yield "vdot", np.vdot(z, a)
    yield "reduce", np.bitwise_xor.reduce(n, 0)


def orderings():
    yield "cumsum", a.cumsum(1)
    yield "cumprod", a[0].cumprod()
    yield "inclusive_scan", np.bitwise_xor.accumulate(n, 2)
    yield "exclusive_scan", np.cumulative_sum(n, axis=0, include_initial=True)[:-1] + 5
    yield "sort", np.sort(a, 1)
    yield "argsort", np.argsort(n, 0, kind="stable")
    yield "unique", np.unique(n)
    yield "extract", np.extract(n > 0, a)
    yield "nonzero", np.nonzero(n)[1]


def products():
    yield "matmul", a @ b[0].T
    yield "matmul.vector", a.astype("f4") @ b[0, 0].astype("f4")
    yield "matmul.row", z[0, :, 0].astype("c8") @ z.astype("c8")
    yield "matmul.half", (a[0].astype("f2").astype("f8") @ n[0].T).astype("f2")


def transforms():
    for name in ("fft", "ifft", "rfft", "irfft"):
        operand = a if name == "rfft" else z
        yield name, getattr(np.fft, name)(operand)
        single = operand.astype("f4" if name == "rfft" else "c8")
        yield f"{name}.ortho", getattr(np.fft, name)(single, 101, 1, "ortho")
    yield "fft.forward", np.fft.fft(n, 3, 0, "forward")
    yield "fftn", np.fft.fftn(a.reshape(2, 2, 5, 3, 2))
    yield "ifftn", np.fft.ifftn(z, axes=(2, 0))


def write_library(folder):
    for name, values in OPERANDS.items():
        np.save(folder / f"{name}.npy", values)
    topics = (generators, rearrangements, shifts, indexing, reductions, orderings)
    for topic in (*topics, products, transforms):
        for name, values in topic():
            np.save(folder / f"{name}.npy", values)
