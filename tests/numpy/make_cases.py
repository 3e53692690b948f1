"""Writes NumPy's answers into a folder, for the tests beside this file to compare with."""

import ctypes
import itertools
import math
import sys
from pathlib import Path

import numpy as np
from make_complex import write_complex
from make_composed import write_composed
from make_library import write_library
from make_linalg import write_linalg
from make_random import write_random

SHARED = """add subtract multiply negative positive square abs sign round equal not_equal
    logical_and logical_or logical_xor logical_not divide pow"""
ORDERED = "less less_equal greater greater_equal maximum minimum floor_divide remainder fmod"
ANALYTIC = """sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh
    acosh atanh reciprocal isnan isinf isfinite"""
BITWISE = "bitwise_and bitwise_or bitwise_xor bitwise_invert bitwise_left_shift bitwise_right_shift"
REAL = "floor ceil trunc signbit fabs copysign cbrt exp2 atan2 hypot logaddexp"
TYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16"

rng = np.random.default_rng(0)


def pairs(special, first, second):
    """Every pair of special values, then the ordinary ones."""
    a, b = zip(*itertools.product(special, repeat=2), strict=True)
    return np.concatenate([np.array(a, first.dtype), first]), np.concatenate(
        [np.array(b, first.dtype), second]
    )


def spread(count, decades):
    return rng.normal(size=count) * 10.0 ** rng.uniform(-decades, 1, count)


def operands(dtype):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        special = [limits.min, limits.max, 0, 1, 2, 7, limits.bits - 1, limits.bits]
        special += [-1, -2, -7] if dtype.kind == "i" else []
        return pairs(special, *rng.integers(limits.min, limits.max, (2, 200), dtype))
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        special = [0.0, -0.0, 0.5, 1, -1, 2, 2.5, -3.5, 0.1, -4.4, np.inf, -np.inf, np.nan]
        special += [limits.max, limits.smallest_subnormal]
        return pairs(special, *spread(800, 4).astype(dtype).reshape(2, -1))
    special = [0, 1, -1, 2, -4, 1j, -2j, complex(-4, -0.0), 0.5 + 0.5j, 3, 1e-10 - 1e-10j]
    return pairs(special, *(spread(800, 6) + 1j * spread(800, 6)).astype(dtype).reshape(2, -1))


def from_libm(name):
    """For what NumPy lacks: the C library's function, in extended precision."""
    function = getattr(ctypes.CDLL("libm.so.6"), f"{name}l")
    function.argtypes = [ctypes.c_longdouble]
    function.restype = ctypes.c_longdouble
    return np.vectorize(function, otypes=[float])


def expected_values(a, b):
    kind = a.dtype.kind
    names = {
        "i": f"{SHARED} {ORDERED} {BITWISE}",
        "u": f"{SHARED} {ORDERED} {BITWISE}",
        "f": f"{SHARED} {ORDERED} {ANALYTIC} {REAL}",
        "c": f"{SHARED} {ANALYTIC} conj",
    }[kind]
    for name in names.split():
        function = getattr(np, name)
        arguments = (a, b)[: getattr(function, "nin", 1)]
        yield name, function(*((a, b & 7) if name == "pow" and kind in "iu" else arguments))
    if kind == "c":
        # NumPy's own log1p loses the real part of a small argument.
        shifted = a.astype(np.clongdouble)
        shifted.real += 1
        yield "log1p", np.log(shifted).astype(a.dtype)
        yield "reciprocal", 1 / a
    if kind == "f":
        for name in ("erf", "erfc", "lgamma"):
            yield name, from_libm(name)(a).astype(a.dtype)
        # Between two zeros NumPy gives the second, as C does, except in float16.
        yield "nextafter", np.where(a == b, b, np.nextafter(a, b))
        wide = a.astype(np.longdouble)
        yield "rsqrt", (1 / np.sqrt(wide)).astype(a.dtype)
        yield "fma", (wide * b + 3).astype(a.dtype)
        yield "clip", np.clip(a, b, 2)
        yield "where", np.where(a, b, 2)
        yield "ldexp", np.ldexp(a, np.arange(a.size) - 200)


def write_functions(folder):
    for dtype in map(np.dtype, "int8 uint16 int64 float16 float32 float64 c8 c16".split()):
        a, b = operands(dtype)
        for name, values in [("a", a), ("b", b), *expected_values(a, b)]:
            np.save(folder / f"{dtype}.{name}.npy", values)


def write_files(folder):
    for code in TYPES.split():
        dtype = np.dtype(code)
        values = (np.arange(6).reshape(2, 3) * (1 + 2j if dtype.kind == "c" else 1)).astype(dtype)
        np.save(folder / f"{dtype}.little.npy", values)
        np.save(folder / f"{dtype}.big.npy", values.astype(dtype.newbyteorder(">")))
        np.save(folder / f"{dtype}.fortran.npy", np.asfortranarray(values))
    for major in (2, 3):
        with (folder / f"version{major}.npy").open("wb") as file:
            np.lib.format.write_array(file, np.arange(3.0), (major, 0))
    np.save(folder / "scalar.npy", 2.5)
    np.save(folder / "empty.npy", np.zeros((0, 3)))
    np.save(folder / "objects.npy", np.array([None]))
    np.save(folder / "records.npy", np.zeros(2, "i4,f4"))
    np.save(folder / "strings.npy", np.array(["a"]))
    np.savez(folder / "archive.npz", np.zeros(2))


def write_histograms(folder):
    edges = np.linspace(-0.3, 0.7, 1001).astype("f4")
    values = [edges, np.nextafter(edges, -1), np.nextafter(edges, 1), rng.normal(size=5000)]
    points = np.concatenate([*values, [np.nan, np.inf, -np.inf]], dtype="f4").reshape(-1, 2)
    np.save(folder / "points.npy", points)
    for bins in (1, 10, 1000, 20000):
        np.save(folder / f"{bins}.npy", np.histogram(points, bins, (-0.3, 0.7))[0])
    grid = np.histogramdd(points, (10, 4), [(-0.3, 0.7), (0, 1)])[0]
    np.save(folder / "grid.npy", grid.astype("i8"))


def printed_values(dtype, shape):
    size = math.prod(shape)
    if dtype.kind in "biu":
        return rng.integers(-(10 ** rng.integers(1, 6)), 3, size).astype(dtype).reshape(shape)

    def part():
        values = rng.uniform(-9, 9, size).round(rng.choice([0, 1, 3, 12]))
        values *= 10.0 ** rng.choice([0, 0, 0, -3, -5, 2, 5, 7, 16, -101])
        values[rng.random(size) < 0.05] = rng.choice([np.nan, np.inf, -np.inf, -0.0, 0.0])
        return values

    values = part().astype(dtype)
    if dtype.kind == "c":
        values.imag = part()
    return values.reshape(shape)


def write_texts(folder):
    shapes = [
        (),
        (),
        (),
        (3,),
        (30,),
        (1001,),
        (0,),
        (2, 3),
        (3, 20),
        (200, 6),
        (2, 2, 3),
        (7, 9, 20),
    ]
    for dtype in map(np.dtype, "? i1 i8 f2 f4 f8 c8".split()):
        for number, shape in enumerate(shapes * 8):
            values = printed_values(dtype, shape)
            stem = folder / f"{dtype}-{len(shape)}-{number}"
            np.save(stem.with_suffix(".npy"), values)
            stem.with_suffix(".txt").write_text(str(values))


def main():
    np.seterr(all="ignore")
    for name, write in [
        ("functions", write_functions),
        ("complex", write_complex),
        ("files", write_files),
        ("histograms", write_histograms),
        ("texts", write_texts),
        ("library", write_library),
        ("composed", write_composed),
        ("linalg", write_linalg),
        ("random", write_random),
    ]:
        folder = Path(sys.argv[1]) / name
        folder.mkdir(parents=True, exist_ok=True)
        write(folder)


if __name__ == "__main__":
    main()
