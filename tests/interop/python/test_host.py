import gc
import subprocess
import sys
import weakref

import lazuli_example
import numpy as np
import pytest
from lazuli_probe import device, host, library


def matrix():
    return np.arange(12, dtype=np.float32).reshape(3, 4).copy()


def frozen():
    a = matrix()
    a.flags.writeable = False
    return a


class Legacy:
    """A producer from before DLPack 1.0."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Described:
    def __init__(self, **entries):
        plain = {"version": 3, "shape": (2, 2), "typestr": "<f4", "data": (0, False)}
        self.__cuda_array_interface__ = plain | entries


@pytest.mark.parametrize("index", [np.s_[:], np.s_[::-1, 1::2], np.s_[1:, ::-3]])
@pytest.mark.parametrize("order", "CF")
def test_a_view_has_the_arrays_own_elements(index, order):
    a = np.array(matrix(), order=order)[index]
    assert host.describe(a) == (a.ctypes.data, a.shape, tuple(s // 4 for s in a.strides))
    assert host.values(a) == a.ravel().tolist()


def test_empty_rank_0_broadcast_and_legacy_arrays():
    assert host.twice(np.empty((0, 3), np.float32)).shape == (0, 3)
    assert host.item(np.array(3, np.float32)) == 3
    assert host.values(np.broadcast_to(matrix()[0, :2], (2, 2))) == [0, 1, 0, 1]
    assert host.values(Legacy(matrix())) == list(range(12))


def test_writes_reach_the_array_and_follow_the_overlap_rule():
    a = matrix()
    host.add(a[:, :3], a[:, :3].T)
    assert a.tolist() == [[0, 5, 10, 3], [5, 10, 15, 7], [10, 15, 20, 11]]


@pytest.mark.parametrize("dtype", "? i1 u2 i4 i8 u8 f2 f4 f8 c8 c16".split())
def test_each_type_goes_both_ways(dtype):
    a = np.arange(3).astype(dtype)
    size, back = host.echo(a)
    assert (size, back.dtype, back.ctypes.data) == (a.itemsize, a.dtype, a.ctypes.data)


def test_results_are_numpy_arrays_that_share_memory():
    a = matrix()
    assert np.array_equal(host.twice(a), 2 * a)
    assert type(host.ones(2)) is np.ndarray
    flipped = host.flipped(a)
    assert flipped.strides == (-4, 16)
    flipped[0, 1] = -1
    assert a[1, 3] == -1
    assert np.shares_memory(host.flat(a), a)
    with pytest.raises(ValueError, match="without a copy"):
        host.flat(a.T)


def test_the_read_only_flag_goes_both_ways():
    assert host.values(frozen()) == list(range(12))
    with pytest.raises(TypeError, match="expected a writable array .* but got a read-only array"):
        host.add(frozen(), matrix())
    assert not host.row(matrix(), 1).flags.writeable
    offered = host.read_only(matrix())
    assert not np.asarray(offered).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        offered.__dlpack__()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (np.ones((2, 2)), "an array of float64 with rank 2 on the host"),
        (np.ones(2, np.float32), "an array of float32 with rank 1 on the host"),
        (Described(), r"an array of float32 with rank 2 on the device \(cuda\)"),
        (np.ones((2, 2), ">f4"), ".*ndarray that cannot be shared: .*byte order"),
        (np.zeros(17, np.uint8)[1:].view(np.float32).reshape(2, 2), ".*not aligned"),
    ],
)
def test_a_type_error_names_expected_and_given(given, words):
    expected = r"expected an array of float32 with rank 2 on the host \(cpu\), but got "
    with pytest.raises(TypeError, match=expected + words):
        host.values(given)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (matrix(), r"on the device \(cuda\), but got .* on the host \(cpu\)"),
        (Described(typestr=">f4"), "of type '>f4'"),
        (Described(typestr="<c16"), "complex128"),
        (Described(mask=Described()), "mask"),
        (Described(version=4), "version 4"),
        (Described(strides=(8, 2)), "stride of 2 bytes"),
        (Described(strides=(8,)), "differ in length"),
        (Described(shape=("two", 2)), "malformed"),
        (Described(data=(0, True)), "read-only"),
    ],
)
def test_a_bad_device_array_is_refused(given, words):
    with pytest.raises(TypeError, match=words):
        device.same(given)


def test_what_is_no_array_gets_the_signature():
    with pytest.raises(TypeError, match=r"(?s)dtype=float32, ndim=2, device='cpu'.*list"):
        host.values([[1.0]])


def test_overloads_are_all_tried_before_an_error():
    single, double = np.ones(1, np.float32), np.ones(1)
    assert [host.width(a, x) for a in (single, double) for x in (1.0, 1)] == [4, 4, 8, 8]
    assert [host.late(x, a) for a in (single, double) for x in (1.0, 1)] == [4, 4, 8, 8]
    with pytest.raises(TypeError, match=r"(?s)float32.*got .* int64.*float64.*got .* int64"):
        host.width(np.ones(1, np.int64), 1)


def test_views_within_containers_and_casts():
    assert (host.size(matrix()), host.size(None)) == (12, -1)
    assert host.count([matrix(), frozen()]) == 2
    assert host.cast_size(matrix()) == 12
    wrong = np.ones((2, 2))
    for call in (host.size, lambda a: host.count([matrix(), a])):
        with pytest.raises(TypeError):
            call(wrong)
    with pytest.raises(RuntimeError, match="cast"):
        host.cast_size(wrong)


def test_errors_are_pythons_own():
    with pytest.raises(ValueError, match=r"cannot broadcast shapes \(3, 4\) and \(4, 3\)"):
        host.add(matrix(), matrix().T)
    with pytest.raises(IndexError, match="index 3"):
        host.row(matrix(), 3)
    with pytest.raises(MemoryError):
        host.ones(2**60)
    with pytest.raises(ValueError, match="cannot hold"):
        host.offered(matrix(), library.cupy)


def test_cxx_keeps_an_array_that_python_drops():
    a = matrix()
    watch = weakref.ref(a)
    host.keep(a)
    del a
    assert watch() is not None and host.kept() == list(range(12))
    host.drop_on_a_thread()
    assert watch() is None


def test_calls_leave_no_reference_behind():
    a, wrong = matrix(), np.ones(3)
    before = sys.getrefcount(a), sys.getrefcount(wrong)
    host.twice(a)
    host.same(a)
    with pytest.raises(TypeError):
        host.add(a, wrong)
    gc.collect()
    assert (sys.getrefcount(a), sys.getrefcount(wrong)) == before


@pytest.mark.parametrize("take", [np.from_dlpack, np.asarray, lambda a: np.from_dlpack(Legacy(a))])
def test_python_keeps_storage_that_cxx_drops(take):
    part = take(host.tracked(5, library.none))[2:]
    assert host.alive() == 1 and part.tolist() == [2, 3, 4]
    del part
    assert host.alive() == 0


def test_the_array_object():
    a = host.tracked(5, library.none)
    assert repr(a) == "<lazuli.Array: array of float32 with rank 1 on the host (cpu)>"
    assert (a.shape, a.__dlpack_device__()) == ((5,), (1, 0))
    assert not hasattr(a, "__cuda_array_interface__")
    assert np.from_dlpack(a, device="cpu", copy=False)[4] == 4
    for request in ({"copy": True}, {"dl_device": (2, 0)}):
        with pytest.raises(BufferError):
            a.__dlpack__(**request)
    unused = [a.__dlpack__(), a.__dlpack__(max_version=(1, 0))]
    assert ["versioned" in repr(capsule) for capsule in unused] == [False, True]
    del a
    assert host.alive() == 1
    del unused
    assert host.alive() == 0


def test_a_program_may_end_while_both_sides_hold_arrays():
    program = (
        "import numpy, lazuli_probe as p, lazuli_example as e; a = numpy.ones((2, 2), 'f4');"
        "p.host.keep(a); held = p.host.read_only(a), e.softmax(a)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_example_extension():
    a = matrix()
    e = np.exp(a.T)
    assert np.allclose(lazuli_example.softmax(a.T), e / e.sum(1, keepdims=True))
    lazuli_example.add_scaled(a[:, 0], a[:, 1], scale=2)
    assert a[:, 0].tolist() == [2, 14, 26]
