"""The answers of NumPy and SciPy for the functions that are composed from others."""

import numpy as np
from make_library import a, b, changed, i, n, z
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal, special

odd = np.array([1, -np.inf, np.nan, 0.5, np.inf, 2, -np.inf, -np.inf, 1, -3, np.nan, 1.5])


def shapes():
    yield "matrix_transpose", np.matrix_transpose(a)
    yield "moveaxis", np.moveaxis(a, 0, -1)
    yield "moveaxis.2", np.moveaxis(a + b, (0, 2), (1, 0))
    yield "expand_dims", np.expand_dims(n, (-1, 1))
    yield "unstack", np.unstack(a, axis=1)[3]
    yield "broadcast_arrays", np.broadcast_arrays(a[0, 0], b)[0]
    yield "diagonal", np.linalg.diagonal(a, offset=2)
    yield "diagonal.2", np.diagonal(z, -1, 2, 0)
    yield "diagonal.3", np.linalg.diagonal(a, offset=-9)
    yield "sliding_window_view", sliding_window_view(a, 3, 1)
    yield "sliding_window_view.2", sliding_window_view(a * b, 2, -1)[:, :, ::3]
    yield "meshgrid", np.meshgrid(a[0, 0], b[0, :, 0], n[:, 0, 0])[0]
    yield "meshgrid.2", np.meshgrid(a[0, 0], b[0, :, 0], indexing="ij")[1]
    yield "tril", np.tril(a, -1)
    yield "triu", np.triu(n, 2)
    yield "tile", np.tile(n, (2, 1, 1, 4))
    yield "tile.2", np.tile(a, (0, 2))
    yield "repeat", np.repeat(a, 3, 1)
    yield "repeat.2", np.repeat(i.T, 2)
    yield "repeat.3", np.repeat(a, abs(n[0, 0]), -1)
    yield "computed_index", a[1, np.argmax(b[0, :, 0])]
    yield "computed_index.2", a[i[0, 0], ..., i[1, 1]][None]


def orders():
    yield "searchsorted", np.searchsorted(np.sort(n[0, 0]), n)
    yield "searchsorted.2", np.searchsorted(np.sort(odd), odd, "right")
    yield "searchsorted.3", np.searchsorted(np.sort(odd), odd)
    yield "searchsorted.4", np.searchsorted(odd[:0], 2.5)
    yield "interp", np.interp(a, np.sort(b[0, 0]), b[1, 0])
    yield "interp.2", np.interp(odd, np.sort(n[0, 0]), z[1, 0], 7, -7)
    yield "isin", np.isin(n, i)
    yield "isin.2", np.isin(odd, odd[:5])
    yield "unique_values", np.unique(odd, equal_nan=False)
    yield "unique_counts", np.unique_counts(n).counts
    yield "unique_inverse", np.unique_inverse(n.T).inverse_indices
    yield "unique_all", np.unique_all(n).indices
    yield "unique_all.2", np.unique_all(n[:0]).counts
    yield "sort", -np.sort(-n, 1)
    yield "argsort", np.argsort(-n, 0, stable=True)
    yield "median", np.median(n)
    yield "median.2", np.median(a, (0, 2), keepdims=True)
    yield "median.3", np.median(odd.reshape(4, 3), 1)
    yield "median.4", np.full((4, 6), np.nan)
    yield "quantile", np.quantile(a, 0.3, 1)
    yield "quantile.2", np.quantile(n, np.linspace(0, 1, 4), (0, 1), keepdims=True)
    yield "bincount", np.bincount(abs(n[0, 0]), minlength=9)
    yield "bincount.2", np.bincount(abs(n[:, 0, 0]), a[:, 0, 0])
    yield "histogram", np.histogram(a, 7)[0]
    yield "histogram.2", np.histogram(a, 5, (-1, 1), weights=b)[0]
    yield "histogram.3", np.histogram(n, 3, weights=a)[0]


def numerics():
    yield "angle", np.angle(z)
    yield "angle.2", np.angle(n)
    yield "abs2", z.real**2 + z.imag**2
    yield "abs2.2", n**2
    yield "logsumexp", special.logsumexp(1000 * a, 1)
    yield "logsumexp.2", special.logsumexp(n)
    yield "logsumexp.3", special.logsumexp(odd.reshape(6, 2), 1)
    yield "softmax", special.softmax(100 * a, -1)
    yield "softmax.2", special.softmax(n)
    yield "vecdot", np.vecdot(z, z[0, :, :1], axis=-2)
    yield "cross", np.cross(a[:, :3], b[:, 2:], axis=1)
    yield "cross.2", np.cross(n[..., :3], i[0])
    yield "outer", np.outer(a[0, 0], i)
    yield "trace", np.linalg.trace(n, offset=1)
    yield "cumulative_sum", np.cumulative_sum(n, axis=1)
    yield "cumulative_sum.2", np.cumulative_sum(a, axis=2, include_initial=True)
    yield "cumulative_prod", np.cumulative_prod(n[0, 0])
    yield "cumulative_prod.2", np.cumulative_prod(n, axis=0, include_initial=True)
    yield "flip", np.cumsum(n[:, ::-1], 1)[:, ::-1]
    yield "gradient", np.gradient(n[0, 0])
    yield "gradient.2", np.gradient(a, 0.3)[1]
    yield "gradient.3", np.gradient(z, np.sort(b[0, 0]), axis=-1)
    yield "trapezoid", np.trapezoid(n)
    yield "trapezoid.2", np.trapezoid(a, dx=0.1, axis=0)
    yield "trapezoid.3", np.trapezoid(a, b[0, :, 0], axis=1)
    yield "hanning", np.hanning(7)
    yield "hamming", np.hamming(1).astype("f4")
    yield "blackman", np.blackman(6)
    yield "blackman.2", np.blackman(-1)
    yield "convolve", np.convolve(n[0, 0], i[0])
    yield "convolve.2", signal.convolve(i[0], n[0, 0], "valid", "direct")
    yield "convolve.3", signal.convolve(a[0], b[0, :2, :3], "same", "direct")
    yield "convolve.4", signal.convolve(a[0, :2, :3], b[0], "same", "direct")
    yield "correlate", signal.correlate(z[0, 0], z[1, 0, :4], "same", "direct")
    yield "correlate.2", signal.correlate(a[0], b[0, :4, :2], "same", "direct")
    yield "correlate.3", signal.correlate(a, b[:2, :2], "valid", "direct")
    yield "correlate.4", signal.correlate(a[0, :3], b[0], "full", "direct")
    yield "recurrence", signal.lfilter([1], [1, -0.5], a, 1)


def writes():
    yield "scatter", changed(a, lambda x: x.__setitem__(([0, -1], [[1], [3]]), b[0, 0]))
    yield "copyto", changed(a, lambda x: np.copyto(x, n[0], where=b > 0))


def write_composed(folder):
    for name, values in [("odd", odd), *shapes(), *orders(), *numerics(), *writes()]:
        np.save(folder / f"{name}.npy", values)
