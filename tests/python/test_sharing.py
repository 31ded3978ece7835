"""DLPack, memory, and living in one process with others."""

import ctypes
import gc

import numpy as np
import pytest
import support
from support import EMULATE, levels_apart, needs_emulator, open_video, reference, run_python

PYAVS_OWN_GRAPH = """
import av.filter, fractions, numpy
if {emulate}:
    cuvf.use_emulator()
graph = av.filter.Graph()
source = graph.add_buffer(width=8, height=4, format="gray", time_base=fractions.Fraction(1))
graph.link_nodes(source, graph.add("hflip_cuvf"), graph.add("hwdownload_cuvf", "format=gray"), graph.add("buffersink"))
graph.configure()
picture = numpy.arange(32, dtype="uint8").reshape(4, 8)
graph.push(av.VideoFrame.from_ndarray(picture, "gray"))
graph.push(None)
print((graph.pull().to_ndarray() == picture[:, ::-1]).all(), "hflip_cuvf" in av.filter.filters_available)
"""


def emulator_objects():
    gc.collect()
    return support.driver().cuvf_emulator_count(b"objects")


@pytest.mark.parametrize("imports", ["import av, cuvf", "import cuvf, av"])
def test_filters_work_in_pyavs_own_graphs(imports):
    assert run_python("-c", imports + PYAVS_OWN_GRAPH.format(emulate=EMULATE)) == "True True"


@needs_emulator
def test_the_emulator_is_never_used_silently(movie):
    program = """
import cuvf, sys
for emulate in (False, True, False):
    try:
        kept = next(cuvf.open(sys.argv[1], emulate=emulate).batches()).__dlpack__()
        print("opened")
    except cuvf.Error as error:
        print(error)
"""
    lines = run_python("-c", program, movie).splitlines()
    assert "emulat" in lines[0] and lines[1] == "opened" and "runs on the emulator" in lines[2]


def test_a_primary_context_that_is_already_active(movie):
    program = """
import ctypes, cuvf, support, sys
if support.EMULATE:
    cuvf.use_emulator()
driver, context, owner = support.driver(), ctypes.c_void_p(), ctypes.c_void_p()
assert not driver.cuInit(0) and not driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
batch = next(support.open_video(sys.argv[1]).batches(3))
driver.cuPointerGetAttribute(ctypes.byref(owner), 1, ctypes.c_void_p(cuvf._native.block_address(batch._block)))
print(support.numbers_in(batch), owner.value == context.value)
driver.cuDevicePrimaryCtxRelease(0)
"""
    assert run_python("-c", program, movie) == "[0, 1, 2] True"


@needs_emulator
def test_a_tensor_outlives_its_batch_and_video(noise):
    path, pictures = noise
    with open_video(path) as video:
        next(video.batches()).numpy()
    del video
    before = emulator_objects()
    with open_video(path) as video:
        arrays = [np.from_dlpack(batch) for batch in video.batches()]
        video.seek(0)
        for batch in video.batches():
            batch.__dlpack__(), batch.__dlpack__(max_version=(1, 0))
    del video, batch
    assert emulator_objects() > before
    assert levels_apart(np.concatenate(arrays), [reference(planes, (96, 64)) for planes in pictures]) < 0.01
    del arrays
    assert emulator_objects() == before


@needs_emulator
def test_a_consumers_stream_is_fenced_both_ways(movie):
    """The emulator runs the copies as late as it may: after the batches are gone and their memory is used again."""
    with open_video(movie) as video:
        driver, size = support.driver(), ctypes.c_size_t(3 * 4)
        context, stream, pinned = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
        driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        driver.cuCtxPushCurrent_v2(context)
        driver.cuStreamCreate(ctypes.byref(stream), 1)
        driver.cuMemHostAlloc(ctypes.byref(pinned), ctypes.c_size_t(30 * size.value), 0)
        pointer = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p)
        addresses = set()
        for index, batch in enumerate(video.batches(1, (1, 1))):
            capsule = batch.__dlpack__(stream=stream.value)
            address = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")[0]
            addresses.add(address)
            target = ctypes.c_void_p(pinned.value + index * size.value)
            assert not driver.cuMemcpyDtoHAsync_v2(target, ctypes.c_void_p(address), size, stream)
        driver.cuStreamSynchronize(stream)
        greys = np.frombuffer(ctypes.string_at(pinned, 30 * size.value), np.float32)[::3]
        driver.cuMemFreeHost(pinned)
        driver.cuStreamDestroy_v2(stream)
        driver.cuCtxPopCurrent_v2(None)
        driver.cuDevicePrimaryCtxRelease(0)
    assert ((greys * 219 - 4) / 7).round().tolist() == list(range(30))
    assert len(addresses) <= 4


@needs_emulator
def test_files_leave_nothing_behind(movie, tmp_path):
    import cuvf

    def job():
        with open_video(movie) as video, cuvf.create(tmp_path / "a.mp4", like=video) as out:
            batch = next(video.batches(2, (16, 16)))
            out.write(batch.crops([(0, (0, 0, 9, 9))], (16, 16)))

    job()
    before = emulator_objects()
    gc.disable()
    try:
        job()
        assert support.driver().cuvf_emulator_count(b"objects") == before
    finally:
        gc.enable()


def test_a_batch_is_not_copied_or_moved(noise):
    with open_video(noise[0]) as video:
        batch = next(video.batches())
    for options in ({"copy": True}, {"dl_device": (2, 7)}):
        with pytest.raises(BufferError):
            batch.__dlpack__(**options)
