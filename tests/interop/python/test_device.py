"""Against PyTorch, CuPy, JAX and Numba on a GPU. With LAZULI_REQUIRE_GPU=1, none may be missing."""

import gc
import importlib
import os
import subprocess
import sys

import lazuli_example
import lazuli_probe
import numpy as np
import pytest
from lazuli_probe import device, host, library

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
REQUIRED = os.environ.get("LAZULI_REQUIRE_GPU") == "1"
VALUES = np.arange(12, dtype=np.float32).reshape(3, 4)

pytestmark = pytest.mark.skipif(lazuli_probe.device_count() == 0 and not REQUIRED, reason="no GPU")


def need(module):
    return importlib.import_module(module) if REQUIRED else pytest.importorskip(module)


# Each library works on a stream of its own, which does not wait for the legacy one.
class Torch:
    name = library.torch

    def __init__(self):
        self.lib = need("torch")
        self.type = self.lib.Tensor
        stream = self.lib.cuda.Stream()
        self.stream, self.scope = stream.cuda_stream, self.lib.cuda.stream(stream)

    def upload(self, values):
        return self.lib.tensor(values, device="cuda")

    def download(self, a):
        return a.cpu().numpy()

    def address(self, a):
        return a.data_ptr()

    def copy(self, to, source):
        to.copy_(source)


class OlderTorch(Torch):
    """Tensors without DLPack's table of C functions."""

    def upload(self, values):
        older = type("Older", (self.type,), {"__dlpack_c_exchange_api__": None})
        return super().upload(values).as_subclass(older)

    def copy(self, to, source):
        to.as_subclass(self.type).copy_(source.as_subclass(self.type))


class CuPy:
    name = library.cupy

    def __init__(self):
        self.lib = need("cupy")
        self.type = self.lib.ndarray
        self.scope = self.lib.cuda.Stream(non_blocking=True)
        self.stream = self.scope.ptr

    def upload(self, values):
        return self.lib.array(values)

    def download(self, a):
        return a.get()

    def address(self, a):
        return a.data.ptr

    def copy(self, to, source):
        to[...] = source


class Numba(CuPy):
    """Numba's own streams all wait for the legacy one, so it borrows CuPy's."""

    name = library.numba

    def __init__(self):
        super().__init__()
        self.lib = need("numba.cuda")
        self.type = self.lib.devicearray.DeviceNDArray
        self.own = self.lib.external_stream(self.stream)

    def upload(self, values):
        a = self.lib.to_device(values, stream=self.own)
        self.own.synchronize()
        return a

    def download(self, a):
        values = a.copy_to_host(stream=self.own)
        self.own.synchronize()
        return values

    def address(self, a):
        return a.__cuda_array_interface__["data"][0]

    def copy(self, to, source):
        to.copy_to_device(source, stream=self.own)


class Jax:
    name = library.jax

    def __init__(self):
        self.lib = need("jax.numpy")
        self.type = need("jax").Array
        self.scope = need("jax").default_device(need("jax").devices("gpu")[0])

    def upload(self, values):
        return self.lib.array(values)

    def download(self, a):
        return np.asarray(a)

    def address(self, a):
        return a.unsafe_buffer_pointer()


@pytest.fixture
def other(request):
    made = request.param()
    with made.scope:
        yield made
    need("cupy").cuda.runtime.deviceSynchronize()
    settle()


def libraries(*which):
    return pytest.mark.parametrize("other", which, indirect=True)


every_library = libraries(Torch, CuPy, Numba, Jax)
mutable_libraries = libraries(Torch, OlderTorch, CuPy, Numba)

# Loading a kernel waits for the device, which would hide a missing wait the first time.
twice = pytest.mark.parametrize("attempt", [1, 2])


def settle():
    gc.collect()
    lazuli_probe.synchronize()


@every_library
def test_arguments_are_not_copied_and_results_are_of_their_library(other):
    a = other.upload(VALUES)
    assert device.describe(a) == (other.address(a), (3, 4), (4, 1))
    result = device.twice(a)
    assert isinstance(result, other.type)
    assert np.array_equal(other.download(result), 2 * VALUES)
    assert other.address(device.row(a, 0)) == other.address(a)
    assert device.twice(other.upload(VALUES[:0])).shape == (0, 4)
    e = np.exp(VALUES)
    assert np.allclose(other.download(lazuli_example.softmax(a)), e / e.sum(1, keepdims=True))


@mutable_libraries
def test_strided_views_are_read_and_written_in_place(other):
    a, expected = other.upload(VALUES), VALUES.copy()
    index = np.s_[1:, 1::2] if other.name == library.torch else np.s_[::-1, 1::2]
    assert device.values(a[index]) == VALUES[index].ravel().tolist()
    device.add(a[index], a[:1, :2])
    expected[index] += expected[:1, :2].copy()
    assert np.array_equal(other.download(a), expected)
    assert device.describe(device.same(a[index])) == device.describe(a[index])


@every_library
@pytest.mark.parametrize("dtype", "? i1 u2 i4 f2 f4 c8".split())
def test_each_type_goes_both_ways(other, dtype):
    values = np.arange(3).astype(dtype)
    size, back = device.echo(other.upload(values))
    back = other.download(back)
    assert (size, back.dtype, back.tolist()) == (values.itemsize, values.dtype, values.tolist())


@libraries(Torch, Jax)
def test_bfloat16_and_host_arrays(other):
    a = other.lib.asarray(other.upload(VALUES[0]), dtype=other.lib.bfloat16)
    assert device.echo(a)[1].dtype == other.lib.bfloat16
    on_host = (
        other.upload(VALUES).cpu()
        if other.name == library.torch
        else need("jax").device_put(VALUES, need("jax").devices("cpu")[0])
    )
    result = host.twice(on_host)
    assert isinstance(result, other.type) and np.array_equal(other.download(result), 2 * VALUES)


@every_library
def test_a_type_error_names_expected_and_given(other):
    with pytest.raises(TypeError, match="float32 with rank 2 .* got .* int32 with rank 1"):
        device.values(other.upload(np.ones(2, np.int32)))
    with pytest.raises(TypeError, match=r"on the host \(cpu\), but got .* the device \(cuda\)"):
        host.values(other.upload(VALUES))


@libraries(Jax)
def test_jax_arrays_are_read_only(other):
    with pytest.raises(TypeError, match="got a read-only array"):
        device.same(other.upload(VALUES))


@libraries(Torch)
def test_what_pytorch_cannot_share_or_hold(other):
    a = other.upload(VALUES)
    with pytest.raises(TypeError, match="detach"):
        device.values(other.lib.nn.Parameter(a))
    with pytest.raises(TypeError, match="cannot be shared"):
        device.values(a.to_sparse())
    with pytest.raises(TypeError, match="resolve_conj"):
        device.echo((a[0] * 1j).conj())
    with pytest.raises(TypeError, match="resolve_neg"):
        device.values((a * 1j).conj().imag)
    with pytest.raises(ValueError, match="negative strides"):
        device.flipped(a)
    with pytest.raises(ValueError, match="overlap|broadcast"):
        device.add(a[:1].expand(3, 4), a)
    assert host.values(a.cpu().pin_memory()) == VALUES.ravel().tolist()


@libraries(CuPy)
def test_the_array_object_offers_both_protocols(other):
    a = other.upload(VALUES)
    offered = device.offered(a, library.none)
    assert offered.__cuda_array_interface__ == {
        "version": 3,
        "shape": (4, 3),
        "strides": (-4, 16),
        "typestr": "<f4",
        "data": (a.data.ptr + 12, False),
        "stream": 1,
    }
    assert device.read_only(a).__cuda_array_interface__["data"][1]
    assert not hasattr(offered, "__array_interface__")
    for back in (other.lib.asarray(offered), other.lib.from_dlpack(offered), device.flipped(a)):
        assert back.data.ptr == a.data.ptr + 12
        assert np.array_equal(back.get(), VALUES.T[::-1])
    assert device.values(offered) == VALUES.T[::-1].ravel().tolist()
    assert type(device.ones(1)) is type(offered)


@mutable_libraries
def test_a_function_runs_on_the_stream_of_its_argument(other):
    assert device.stream_of(other.upload(VALUES)) == other.stream
    assert device.current_stream() == 1


@mutable_libraries
@twice
def test_a_read_on_any_stream_waits_for_the_producers(other, attempt):
    source, legacy = other.upload(VALUES), device.tracked(12, library.cupy).reshape(3, 4)
    a, b = other.upload(0 * VALUES), other.upload(0 * VALUES)
    device.stall(other.stream)
    other.copy(a, source)
    assert device.values(a) == VALUES.ravel().tolist()
    first = device.offered(legacy, library.none)  # which makes the legacy stream the call's
    device.stall(other.stream)
    other.copy(b, source)
    device.add(first, b[:1, :3])
    assert device.values(first) == (VALUES.T[::-1] + VALUES[:1, :3]).ravel().tolist()


@libraries(CuPy)
@twice
def test_a_producer_with_only_dlpack_is_told_a_stream(other, attempt):
    class Bare:
        def __init__(self, a):
            self.__dlpack__, self.__dlpack_device__ = a.__dlpack__, a.__dlpack_device__

    a, source = other.upload(0 * VALUES), other.upload(VALUES)
    device.stall(other.stream)
    other.copy(a, source)
    assert device.values(Bare(a)) == VALUES.ravel().tolist()


@libraries(Jax)
@twice
def test_a_read_waits_for_jax(other, attempt):
    a = other.lib.eye(4096)
    for _ in range(100):
        a = a @ a
    assert device.values(a[:2, :2] + attempt) == [1 + attempt, attempt, attempt, 1 + attempt]


@mutable_libraries
@twice
def test_the_producers_stream_waits_for_a_write_on_another(other, attempt):
    a = other.upload(VALUES)
    device.add_slowly(a, other.upload(VALUES))
    assert np.array_equal(other.download(a), 2 * VALUES)


@every_library
@twice
def test_a_consumer_waits_for_a_result(other, attempt):
    result = device.twice_slowly(device.read_only(other.upload(VALUES)), other.name)
    assert np.array_equal(other.download(result), 2 * VALUES)


@every_library
@twice
def test_an_argument_outlives_the_work_on_it(other, attempt):
    result = device.twice_slowly(other.upload(VALUES), library.none)
    gc.collect()
    overwriting = [other.upload(0 * VALUES) for _ in range(4)]
    assert device.values(result) == (2 * VALUES).ravel().tolist()
    del overwriting


@every_library
def test_cxx_keeps_an_array_that_python_drops(other):
    device.keep(other.upload(VALUES))
    settle()
    overwriting = [other.upload(0 * VALUES) for _ in range(4)]
    assert device.kept() == VALUES.ravel().tolist()
    device.drop_on_a_thread()
    del overwriting


@libraries(Torch)
def test_pytorch_gets_its_memory_back(other):
    settle()
    before = other.lib.cuda.memory_allocated()
    device.keep(other.upload(VALUES))
    device.twice(other.upload(VALUES))
    other.lib.cuda.synchronize()
    settle()
    assert other.lib.cuda.memory_allocated() == before + 512
    device.drop_on_a_thread()
    assert other.lib.cuda.memory_allocated() == before


@every_library
def test_python_keeps_storage_that_cxx_drops(other):
    a = device.tracked(5, other.name)
    settle()
    assert device.alive() == 1 and other.download(a).tolist() == [0, 1, 2, 3, 4]
    del a
    for _ in range(100):  # JAX lets go on a thread of its own
        if device.alive() > 0:
            other.download(other.upload(VALUES))
            settle()
    assert device.alive() == 0


@mutable_libraries
@twice
def test_a_dropped_result_outlives_the_consumers_work(other, attempt):
    result = device.twice_slowly(other.upload(VALUES), other.name)
    seen = other.upload(0 * VALUES)
    other.download(result)
    device.stall(other.stream)
    other.copy(seen, result)
    del result
    overwriting = [device.ones(12) for _ in range(4)]
    assert np.array_equal(other.download(seen), 2 * VALUES)
    del overwriting


@libraries(CuPy)
def test_a_program_may_end_while_both_sides_hold_arrays(other):
    program = (
        "import cupy, lazuli_probe as p; a = cupy.ones((2, 2), 'f4');"
        "p.device.keep(a); held = p.device.read_only(a), p.device.twice(a)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
