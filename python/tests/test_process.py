"""Signals, temporary files and memory, as seen from outside the Python process."""

import contextlib
import os
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def open_for_writing(pipe):
    with contextlib.suppress(OSError):  # until it has a reader
        return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)


@pytest.fixture
def blocked():
    """Is a Python process whose command has begun, and waits for ids from a pipe."""
    os.mkfifo("pipe")
    code = "import embedverify, numpy; embedverify.data(numpy.load('vectors.npy'), ids='pipe')"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as python:
        writer = eventually(lambda: open_for_writing("pipe"))
        yield python
        os.close(writer)


def test_an_interrupt_stops_the_command_and_removes_its_files(blocked, scratch):
    (folder,) = scratch.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and (folder / "vectors.npy").exists()
    children = Path(f"/proc/{blocked.pid}/task/{blocked.pid}/children").read_text().split()
    blocked.send_signal(signal.SIGINT)  # to Python alone, as a notebook may
    assert blocked.communicate()[1].endswith("KeyboardInterrupt\n")
    assert children and not any(Path("/proc", child).exists() for child in children)
    assert not folder.exists()


@pytest.mark.parametrize("signum", [signal.SIGTERM, signal.SIGKILL])
def test_the_files_go_even_if_python_is_killed(signum, blocked, scratch):
    (folder,) = scratch.iterdir()
    blocked.send_signal(signum)
    eventually(lambda: not folder.exists())


MEASURE = """
import re, sys, numpy, pandas, torch, embedverify
def kib(key):
    return int(re.search(key + r":\\s+(\\d+)", open("/proc/self/status").read())[1])
x = numpy.random.default_rng(1).random((int(sys.argv[1]), 768), numpy.float32)
vectors = eval(sys.argv[2])
embedverify.inspect(vectors[:1000])  # pays the fixed costs, such as loading the code of PyTorch
open("/proc/self/clear_refs", "w").write("5")  # resets the peak
before = kib("VmRSS")
assert embedverify.inspect(vectors)["rows"] == len(vectors)
print(1024 * (kib("VmHWM") - before) / x.nbytes)
"""


@pytest.mark.parametrize(
    "holder",
    ["x", "numpy.asfortranarray(x)", "x[::-1, :700]", "torch.from_numpy(x).bfloat16()", "pandas.Series(list(x))"],
)
def test_the_vectors_are_not_copied_in_memory(holder):
    growth = subprocess.check_output([sys.executable, "-c", MEASURE, "40000", holder], text=True)
    assert float(growth) < 0.1  # of the array's size
