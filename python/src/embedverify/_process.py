"""Runs the command, and keeps the folder of its temporary files."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

BINARY = Path(__file__).with_name("verify.exe" if sys.platform == "win32" else "verify")

# The command gives itself half a second after a signal, to finish a file that it is saving.
_SECONDS_TO_STOP = 5

# Its standard input ends when this process does, however that comes about.
_REMOVE_AT_END_OF_INPUT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


class Error(Exception):
    """The run could not be made: the command's exit code 2, with its message."""


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yields a folder that only this user can open.

    A process that is killed cleans nothing up, so a second one waits to remove the folder then.
    """
    with (
        tempfile.TemporaryDirectory(prefix="embedverify-") as folder,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REMOVE_AT_END_OF_INPUT, folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
        ) as cleaner,
    ):
        try:
            yield Path(folder)
        finally:
            cleaner.kill()


def run(args: Sequence[str], folder: Path) -> tuple[bool, str]:
    """Returns whether nothing failed, and the standard output. The command's own temporary files go in the folder."""
    with subprocess.Popen(
        [BINARY, *args],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(folder), "TMP": str(folder)},
        encoding="utf-8",
        errors="replace",
    ) as child:
        try:
            stdout, stderr = child.communicate()
        except BaseException:  # A notebook's interrupt, or a timeout's exception, does not reach the child.
            _stop(child)
            raise
    if child.returncode in (0, 1):
        return child.returncode == 0, stdout
    lines = [line.removeprefix("verify: ") for line in stderr.splitlines() if not line.startswith("warning: ")]
    message = "\n".join(lines).replace(f"{folder}{os.sep}", "")
    raise Error(message or f"verify ended with status {child.returncode}, as it does if it is killed")


def _stop(child: "subprocess.Popen[str]") -> None:
    try:
        child.terminate()
        child.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        pass
    finally:
        child.kill()
        child.wait()
