"""The Python libraries that Lazuli is timed beside, behind one small interface."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
Function = Callable[..., Any]


class Peer:
    """`xp` has NumPy's functions; the methods are those whose spellings differ."""

    module: str
    xp: Any = None
    erf: Function
    # Whether several processes may fill its cache of compiled kernels before one alone is timed.
    shares_cache = False

    def version(self) -> str:
        return str(importlib.import_module(self.module).__version__).split("+")[0]

    def compiled(self, function: Function) -> Function:
        return function

    def untimed(self, function: Function) -> Function:
        """The form that is ready soonest, for making operands and taking samples."""
        return function

    def wait(self, result: Any) -> None:
        raise NotImplementedError

    def arange(self, count: int) -> Array:
        return self.xp.arange(count, dtype=self.xp.int64)

    def uniform(self, count: int, seed: Array) -> tuple[Array, Array]:
        raise NotImplementedError

    def astype(self, values: Array, name: str) -> Array:
        return values.astype(name)

    def permute(self, values: Array, axes: tuple[int, ...]) -> Array:
        return values.transpose(axes)

    def pad(self, matrix: Array) -> Array:
        return self.xp.pad(matrix, 1)

    def pad_with_edges(self, matrix: Array) -> Array:
        return self.xp.pad(matrix, 1, "edge")

    def var(self, values: Array, axis: int) -> Array:
        return values.var(axis)

    def column_means(self, matrix: Array) -> Array:
        return matrix.mean(0, keepdims=True)

    def softmax(self, x: Array, axis: int = -1) -> Array:
        """Written out, as it is for Lazuli."""
        e = self.xp.exp(x - self.xp.amax(x, axis, keepdims=True))
        return e / e.sum(axis, keepdims=True)

    def sort_rows(self, matrix: Array) -> Array:
        return self.xp.sort(matrix, 1)

    def argsort_rows(self, matrix: Array) -> Array:
        return self.xp.argsort(matrix, 1)

    def histogram(self, values: Array, bins: int) -> Array:
        return self.xp.histogram(values, bins, (0, 1))[0]

    def sums_by_key(self, keys: Array, values: Array, bins: int) -> Array:
        sums = self.xp.zeros((bins, *values.shape[1:]), values.dtype)
        self.xp.add.at(sums, keys, values)
        return sums

    def to_numpy(self, values: Array) -> Array:
        return np.asarray(values)

    def in_c_order(self, values: Array) -> Array:
        return self.xp.ascontiguousarray(values)

    def put(self, target: Array, where: Any, values: Array) -> Array:
        target[where] = values
        return target

    def loop(self, start: int, stop: int, body: Function, state: Any) -> Any:
        for turn in range(start, stop):
            state = body(turn, state)
        return state

    def repeated(self, step: Function, count: int, has_long_loop: bool) -> Function:
        """A function from a tuple of arrays, which it may overwrite, to those `count` steps on."""
        fast = step if has_long_loop else self.compiled(step)
        return lambda state: self.loop(0, count, lambda _, arrays: fast(*arrays), state)

    def captured(self, work: Function) -> Function | None:
        """A function that replays the work as a CUDA graph, if the library has a way."""
        return None


class TorchCompile(Peer):
    module = "torch"
    shares_cache = True

    def __init__(self) -> None:
        self.xp = importlib.import_module("torch")
        self.erf = self.xp.erf
        self.device = "cuda"
        # Processes that share the GPU would store the wrong choices.
        settings: Any = importlib.import_module("torch._inductor.config")
        settings.autotune_local_cache = False

    def compiled(self, function: Function) -> Function:
        self.xp.compiler.reset()
        fast: Function = self.xp.compile(function, dynamic=False, fullgraph=True)
        return fast

    def wait(self, result: Any) -> None:
        self.xp.cuda.synchronize()

    def arange(self, count: int) -> Array:
        return self.xp.arange(count, device=self.device)

    def uniform(self, count: int, seed: Array) -> tuple[Array, Array]:
        return self.xp.rand(count, device=self.device), self.xp.rand(count, device=self.device)

    def astype(self, values: Array, name: str) -> Array:
        return values.to(getattr(self.xp, name))

    def permute(self, values: Array, axes: tuple[int, ...]) -> Array:
        return values.permute(axes)

    def pad(self, matrix: Array) -> Array:
        return self.xp.nn.functional.pad(matrix, (1, 1, 1, 1))

    def pad_with_edges(self, matrix: Array) -> Array:
        return self.xp.nn.functional.pad(matrix[None], (1, 1, 1, 1), "replicate")[0]

    def var(self, values: Array, axis: int) -> Array:
        return values.var(axis, correction=0)

    def sort_rows(self, matrix: Array) -> Array:
        return matrix.sort(1).values

    def argsort_rows(self, matrix: Array) -> Array:
        return matrix.argsort(dim=1, stable=True)

    def histogram(self, values: Array, bins: int) -> Array:
        return values.histc(bins, 0, 1)

    def sums_by_key(self, keys: Array, values: Array, bins: int) -> Array:
        return values.new_zeros(bins, *values.shape[1:]).index_add(0, keys, values)

    def to_numpy(self, values: Array) -> Array:
        return values.cpu().numpy()

    def in_c_order(self, values: Array) -> Array:
        return values.contiguous()

    def captured(self, work: Function) -> Function | None:
        graph = self.xp.cuda.CUDAGraph()
        with self.xp.cuda.graph(graph):
            work()
        return lambda: graph.replay()


class Jax(Peer):
    module = "jax"

    def __init__(self) -> None:
        self.jax = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.xp = self.jax.numpy
        self.erf = self.jax.lax.erf

    def compiled(self, function: Function) -> Function:
        fast: Function = self.jax.jit(function)
        return fast

    def untimed(self, function: Function) -> Function:
        options = {"xla_gpu_autotune_level": 0}
        whole: Function = self.jax.jit(function, compiler_options=options)
        return whole

    def wait(self, result: Any) -> None:
        self.jax.block_until_ready(result)

    def uniform(self, count: int, seed: Array) -> tuple[Array, Array]:
        random = self.jax.random
        first, second = random.split(random.key(seed[0]))
        return random.uniform(first, (count,), "float32"), random.uniform(
            second, (count,), "float32"
        )

    def sums_by_key(self, keys: Array, values: Array, bins: int) -> Array:
        return self.jax.ops.segment_sum(values, keys, bins)

    def in_c_order(self, values: Array) -> Array:
        return values  # as every result is

    def put(self, target: Array, where: Any, values: Array) -> Array:
        return target.at[where].set(values)

    def loop(self, start: int, stop: int, body: Function, state: Any) -> Any:
        return self.jax.lax.fori_loop(start, stop, body, state)

    def repeated(self, step: Function, count: int, has_long_loop: bool) -> Function:
        def steps(state: tuple[Array, ...]) -> Any:
            return self.loop(0, count, lambda _, arrays: step(*arrays), state)

        fast: Function = self.jax.jit(steps, donate_argnums=0)
        return fast


class CuPy(Peer):
    module = "cupy"
    shares_cache = True

    def __init__(self) -> None:
        self.xp = importlib.import_module("cupy")
        self.erf = importlib.import_module("cupyx.scipy.special").erf

    def wait(self, result: Any) -> None:
        self.xp.cuda.Device().synchronize()

    def uniform(self, count: int, seed: Array) -> tuple[Array, Array]:
        return self.xp.random.random(count, "float32"), self.xp.random.random(count, "float32")

    def column_means(self, matrix: Array) -> Array:
        """In float32, its sums down a tall matrix are too far off to agree."""
        return matrix.mean(0, "float64", keepdims=True).astype(matrix.dtype)

    def to_numpy(self, values: Array) -> Array:
        return values.get()


PEERS: dict[str, type[Peer]] = {"torch.compile": TorchCompile, "JAX": Jax, "CuPy": CuPy}
