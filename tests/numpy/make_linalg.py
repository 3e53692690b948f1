"""The answers of NumPy and SciPy for solvers, contractions, transforms and sparse matrices."""

import numpy as np
from make_library import a, b, i, n, z
from numpy import fft, linalg
from scipy import linalg as more
from scipy import sparse


def solvers():
    square, complex_square, tall = a[..., :5], z[..., :5], a.mT
    yield "solve", linalg.solve(square, b)
    yield "solve.vector", linalg.solve(complex_square[0], n[0, :, 0])
    yield "solve.shared", linalg.solve(square[:1], b)
    yield "solve.broadcast", linalg.solve(square[:, None], b[:2])
    yield "solve_triangular", linalg.solve(np.tril(square[0], -1) + np.eye(5), b)
    yield "inv", linalg.inv(n[0, :, :5])
    yield "det", linalg.det(complex_square)
    yield "det.half", linalg.det(n[0, :, :5]).astype("f4")
    yield from zip(("slogdet", "slogdet.2"), linalg.slogdet(square), strict=True)
    yield "matrix_power", linalg.matrix_power(n[..., :5], 5)
    yield "matrix_power.2", linalg.matrix_power(square, -2)
    yield "matrix_power.3", linalg.matrix_power(square, 0)
    yield "cholesky", linalg.cholesky(complex_square + 9 * np.eye(5))
    yield "lu", more.lu(a)[0]
    yield "lu.2", more.lu(tall)[1]
    yield "qr", abs(linalg.qr(z).R)
    yield "eigh", abs(linalg.eigh(complex_square).eigenvectors)
    yield "eigvalsh", linalg.eigvalsh(square, "U")
    yield "eig", np.exp(linalg.eig(square).eigenvalues).sum(1)
    yield "eigvals", np.exp(linalg.eigvals(complex_square)).sum(1)
    yield "svd", abs(linalg.svd(z, False).Vh)
    yield "svdvals", linalg.svdvals(a)
    yield "pinv", linalg.pinv(z, rtol=0.3)
    yield "matrix_rank", linalg.matrix_rank(a, rtol=0.3)
    x, residuals, _, s = linalg.lstsq(tall[0], b[0, 0])
    yield from (("lstsq", x), ("lstsq.2", residuals), ("lstsq.3", s))


def statistics():
    for number, order in enumerate((1, 2, np.inf, -1, -2, -np.inf)):
        yield f"matrix_norm.{number}", linalg.matrix_norm(a, ord=order)
        yield f"vector_norm.{number}", linalg.vector_norm(n, ord=order, axis=1)
    yield "vector_norm", linalg.vector_norm(n, ord=0, axis=1)
    yield "vector_norm.empty", linalg.vector_norm(n[:, :0], ord=np.inf, axis=1)
    yield "matrix_norm", linalg.matrix_norm(z, keepdims=True)
    yield "matrix_norm.nuclear", linalg.matrix_norm(a, ord="nuc", keepdims=True)
    yield "cov", np.cov(z[0])
    yield "cov.2", np.cov(a[0], b[0, 0], ddof=0)
    yield "cov.3", np.cov(n[0, 0])
    yield "corrcoef", np.corrcoef(z[0])
    yield "corrcoef.2", np.corrcoef(a[0, 0], b[0, 0])


def contractions():
    yield "matmul", n @ n[0].T
    yield "tensordot", np.tensordot(a, b[0], (1, 0))
    yield "tensordot.2", np.tensordot(z, b.transpose(1, 2, 0))
    yield "tensordot.3", np.tensordot(i, n[0], 0)
    yield "einsum", np.einsum("bij,bkj->bik", a, z)
    yield "einsum.2", np.einsum("jii", n[..., :5])
    yield "einsum.3", np.einsum("b...A", a)
    yield "einsum.4", np.einsum("...j, kj -> k...", a, b[0, :, :1])
    yield "einsum.5", np.einsum("ij,bkj,k->i", a[0], b, n[0, :, 0])
    yield "einsum.6", np.einsum("...i,...i", a, b[0])
    yield "einsum.7", np.einsum("ij,kj", n[0] > 1, n[1] > 1)


def transforms():
    yield "fftn", fft.fftn(z, (3, 8), (2, 0), "ortho")
    yield "rfftn", fft.rfftn(a)
    yield "rfftn.2", fft.rfftn(a, (7, 3), (2, 1), "forward")
    yield "irfftn", fft.irfftn(z)
    yield "irfftn.2", fft.irfftn(z, (4, 7), (1, 2), "ortho")
    yield "hfft", fft.hfft(z)
    yield "hfft.2", fft.hfft(z, 7, 1, "forward")
    yield "ihfft", fft.ihfft(a, axis=1)
    yield "fftfreq", fft.fftfreq(7, 0.1)
    yield "fftfreq.2", fft.fftfreq(6).astype("f4")
    yield "rfftfreq", fft.rfftfreq(6, 3)
    yield "fftshift", fft.fftshift(n)
    yield "ifftshift", fft.ifftshift(n, 1)
    yield "ifftshift.2", fft.ifftshift(n, (1, -1))


def sparse_matrices():
    m = sparse.csr_array((a[0].ravel(), (n[0].ravel() + 4, abs(n[1].ravel()))), (9, 5))
    yield "sparse.indptr", m.indptr
    yield "sparse.indices", m.indices
    yield "sparse.values", m.data
    yield "sparse.vector", m @ z[0, :, 0]


def write_linalg(folder):
    for topic in (solvers, statistics, contractions, transforms, sparse_matrices):
        for name, values in topic():
            np.save(folder / f"{name}.npy", values)
