"""The tests run on the installed wheel, in the folder that ``verify sample`` writes."""

import shutil
import subprocess
import sys
import tempfile

import numpy as np
import pytest


def verify(*args, **options):
    return subprocess.run([sys.executable, "-m", "embedverify", *args], capture_output=True, text=True, **options)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    verify("sample", "--dir", folder, check=True)
    return folder


@pytest.fixture(autouse=True)
def scratch(sample, tmp_path, monkeypatch):
    """Is the folder of temporary files, which every test must leave empty."""
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "work"))
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture
def x(sample):
    return np.load(sample / "vectors.npy")


@pytest.fixture
def ids(sample):
    return (sample / "ids.txt").read_text().split()
