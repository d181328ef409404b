"""The command ``verify``, as the wheel puts it on the path."""

import os
import subprocess
import sys

from ._process import BINARY


def main() -> None:
    command = [str(BINARY), *sys.argv[1:]]
    if sys.platform == "win32":  # where exec returns to the shell at once, without the exit code
        sys.exit(subprocess.call(command))
    os.execv(BINARY, command)


if __name__ == "__main__":
    main()
