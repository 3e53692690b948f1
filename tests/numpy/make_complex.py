"""Complex functions over a grid of zeros, tiny and huge values, infinities and NaNs.

NumPy evaluates them in extended precision, where its own steps cannot overflow.
"""

import itertools

import numpy as np

FUNCTIONS = """sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    abs sign round isnan isinf isfinite"""


def grid(parts, dtype):
    parts = [*parts, *(-part for part in parts), np.nan]
    pairs = np.array(list(itertools.product(parts, repeat=2)), np.finfo(dtype).dtype)
    return pairs.view(dtype).ravel()


def magnitudes(limits):
    edge = np.log(limits.max)
    small = [0.0, limits.smallest_subnormal, limits.tiny / 8, limits.tiny, np.sqrt(limits.tiny) / 8]
    near_overflow = [edge / 2, edge - 1, edge + 0.2, edge + 0.9, edge + 11, 2 * edge, 3 * edge]
    huge = [np.sqrt(limits.max) * 8, limits.max / 3, limits.max, np.inf]
    return [*small, 1e-9, 0.3, 0.8, 1.0, 2.0, 25.0, *near_overflow, *huge]


def expm1(z):
    """NumPy's formula gives expm1(inf + 0j) a NaN as its imaginary part, and C's exp does not."""
    return np.where(abs(z.real) < 1, np.expm1(z), np.exp(z) - 1)


def log1p(z):
    """NumPy's formula loses the real part of a small argument."""
    shifted = z.copy()
    shifted.real += 1
    result = np.log(shifted)
    small = abs(z) < 0.5
    result.real[small] = (np.log1p(z.real * (2 + z.real) + z.imag**2) / 2)[small]
    return result


def divide(a, b):
    """Which parts of an infinite quotient are NaN depends on whether b's slope underflows."""
    steep = (b.real / b.imag == 0) | (b.imag / b.real == 0)
    return np.where(np.isinf(a) & steep, a / b, a.astype(np.clongdouble) / b)


def write_complex(folder):
    for dtype in map(np.dtype, ["c8", "c16"]):
        limits = np.finfo(dtype)
        z = grid(magnitudes(limits), dtype)
        few = grid([0.0, limits.tiny / 8, 0.75, 3.0, limits.max, np.inf], dtype)
        a, b = (each.ravel() for each in np.meshgrid(few, few))
        powers = np.array([0, 1, 2, 3, 4, -1, -2, 0.5, -0.5, 1j, np.inf, np.nan], dtype)
        base, power = (
            each.ravel() for each in np.meshgrid(grid([0.0, 0.75, np.inf], dtype), powers)
        )
        wide = z.astype(np.clongdouble)
        cases = {name: getattr(np, name)(wide) for name in FUNCTIONS.split()}
        cases |= {"expm1": expm1(wide), "log1p": log1p(wide), "reciprocal": 1 / wide}
        cases |= {"divide": divide(a, b), "pow": np.pow(base, power)}
        cases |= {"z": z, "a": a, "b": b, "base": base, "power": power}
        for name, values in cases.items():
            narrow = {"c": dtype, "f": limits.dtype, "b": bool}[values.dtype.kind]
            np.save(folder / f"{dtype}.{name}.npy", values.astype(narrow))
