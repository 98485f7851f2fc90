"""PyOpenCL arrays are sorted where they are."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from samples import assert_same, descending_order, order_within, sample

import clsort


@pytest.fixture(scope="module")
def queue():
    # On Intel's runtime a queue does not keep its context alive.
    context = cl.create_some_context(interactive=False)
    yield cl.CommandQueue(context)


@pytest.mark.parametrize("dtype", ["u4", "f8", [("cell", "i4"), ("x", "f4")]])
@pytest.mark.parametrize("shape", [0, 500, (5, 100)])
def test_results_are_numpys_and_stay_on_the_device(queue, dtype, shape):
    a = sample(dtype, shape)
    there = cla.to_device(queue, a)
    assert_same(clsort.sort(there).get(), np.sort(a, stable=True))
    assert_same(clsort.argsort(there).get(), np.argsort(a, stable=True))
    assert_same(clsort.sort(there, axis=None).get(), np.sort(a, axis=None, stable=True))
    assert_same(there.get(), a)


def test_slices_are_read_at_their_offset(queue):
    keys, rows = sample("f4"), sample("f4", (500, 4))
    there = [cla.to_device(queue, a)[3:203] for a in (keys, rows)]
    order = 3 + descending_order(keys[3:203])
    for got, given in zip(clsort.sort_by_key(*there, descending=True), (keys, rows), strict=True):
        assert_same(got.get(), given[order])


def test_lexsort(queue):
    keys = [sample("f4"), sample("u1")]
    assert_same(clsort.lexsort([cla.to_device(queue, a) for a in keys]).get(), np.lexsort(keys))


def test_nothing_waits_for_the_device_or_reads_the_array_early(queue):
    a = sample("u4")
    there = cla.to_device(queue, np.zeros_like(a))
    clsort.sort(there).finish()  # makes the plan, which does wait
    gate = cl.UserEvent(queue.context)
    other = cl.CommandQueue(queue.context)
    there.add_event(cl.enqueue_copy(other, there.data, a, wait_for=[gate], is_blocking=False))
    try:
        result = clsort.sort(there)
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    other.finish()
    assert_same(result.get(), np.sort(a))


@pytest.mark.parametrize("on_device", [False, True])
def test_segments(queue, on_device):
    a, offsets = sample("i4"), np.int32([3, 3, 10, 400])
    segments = cla.to_device(queue, offsets) if on_device else offsets
    there, order = cla.to_device(queue, a), order_within(a, offsets)
    assert_same(clsort.argsort(there, segments=segments).get(), order)
    assert_same(clsort.sort(there, segments=segments).get(), a[order])


def test_a_refusal_names_its_cause(queue):
    there = cla.to_device(queue, sample("i4"))
    with pytest.raises(TypeError, match="cannot be mixed"):
        clsort.sort_by_key(there, np.arange(500))
    with pytest.raises(TypeError, match="cannot be mixed"):
        clsort.sort_by_key(np.arange(500), there)
    with pytest.raises(ValueError, match="contiguous"):
        clsort.sort(there[::2])
    with pytest.raises(ValueError, match="last axis"):
        clsort.sort(there.reshape(5, 100), axis=0)
    with pytest.raises(ValueError, match="no queue"):
        clsort.sort(there.with_queue(None))
    with pytest.raises(ValueError, match="offset"):
        clsort.sort(there, segments=cla.to_device(queue, np.int32([0, 9, 4])))
    with pytest.raises(TypeError, match="complex64"):
        clsort.sort(cla.to_device(queue, sample("c8")))
