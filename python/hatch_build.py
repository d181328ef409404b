"""Compiles the command into the wheel. GOOS and GOARCH choose another platform."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so on Linux it runs with any C library. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class GoBuild(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building embedverify needs Go (https://go.dev/dl); a built wheel does not")
        system, processor, *suffix = self.go("env", "GOOS", "GOARCH", "GOEXE").split()
        platform = f"{system}/{processor}"
        if platform not in PLATFORM_TAGS:
            raise RuntimeError(f"there is no wheel for {platform}, only for {', '.join(PLATFORM_TAGS)}")
        self.scratch = tempfile.TemporaryDirectory()
        binary = Path(self.scratch.name, "verify" + "".join(suffix))
        self.go("build", "-trimpath", "-ldflags=-s -w", "-o", str(binary), "./cmd/verify")
        build_data["force_include"][str(binary)] = f"embedverify/{binary.name}"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{PLATFORM_TAGS[platform]}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()

    def go(self, *args: str) -> str:
        env = {**os.environ, "CGO_ENABLED": "0"}
        return subprocess.check_output(["go", *args], cwd=Path(self.root).parent, env=env, text=True)
