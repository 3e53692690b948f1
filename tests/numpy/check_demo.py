"""Runs the demo on files that NumPy wrote, and reads its result back."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

with tempfile.TemporaryDirectory() as name:
    paths = [Path(name) / f"{letter}.npy" for letter in "abxc"]
    a, b, x = np.random.default_rng(0).normal(size=(3, 1_000_003)).astype(np.float32)
    for path, values in zip(paths, (a, b.astype(">f4"), x), strict=False):
        np.save(path, values)
    subprocess.run([sys.argv[1], *paths], check=True)
    c = np.load(paths[-1])
    assert c.dtype == np.float32
    np.testing.assert_allclose(c, a * b + np.sin(x), rtol=1e-6, atol=1e-6)
