import extension
import numpy as np
import pytest


def test_views_are_shared():
    y = np.ones(2, np.float32)
    result = extension.add(y, np.array([1, 2], np.float32))
    assert y.tolist() == [2, 3]
    assert np.shares_memory(result, y)


def test_the_library_of_a_result_can_be_chosen():
    assert extension.count(extension.Library.numpy).tolist() == [0, 1, 2]
    own = extension.count(extension.Library.none)
    assert own.shape == (3,)
    assert np.from_dlpack(own).tolist() == np.asarray(own).tolist() == [0, 1, 2]


def test_errors_keep_their_types():
    with pytest.raises(ValueError):
        extension.add(np.ones(2, np.float32), np.ones(3, np.float32))
    with pytest.raises(TypeError):
        extension.add(np.ones(2), np.ones(2))
