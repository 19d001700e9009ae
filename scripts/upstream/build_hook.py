"""Hatchling build hook that puts AllenNLP, edited as edits.toml says, into our wheel."""

import fnmatch
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CHANGED_NOTICE = "# Changed for coref_g2gt; see allennlp/CHANGES.toml.\n"

_DOWNLOAD_ADVICE = (
    "pip and uv do not pass flags such as --index-url, --find-links and --no-index to a build, and the build"
    " does not read uv.toml. For a mirror, set the environment variable PIP_INDEX_URL or UV_DEFAULT_INDEX to"
    " its URL. For an offline build, set PIP_NO_INDEX=1, and set PIP_FIND_LINKS or UV_FIND_LINKS to the"
    " absolute path of a directory that contains the wheel."
)


class UpstreamHook(BuildHookInterface):
    """Vendor the wheels that edits.toml lists."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Download, extract and patch the packages, and add them to the build."""
        manifest_path = Path(self.root, "scripts/upstream/edits.toml")
        manifest = tomllib.loads(manifest_path.read_text(encoding="utf-8"))
        self._temporary_directory = tempfile.TemporaryDirectory()
        output_directory = Path(self._temporary_directory.name)
        for wheel in manifest["wheel"]:
            extract_wheel(download_wheel(wheel, output_directory), wheel, output_directory)
            build_data["force_include"][str(output_directory / wheel["package"])] = wheel["package"]
        for edit in manifest["edit"]:
            apply_edit(output_directory / edit["file"], edit["old"], edit["new"])
        shutil.copy(manifest_path, output_directory / "allennlp/CHANGES.toml")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Delete the patched copies."""
        self._temporary_directory.cleanup()


def convert_uv_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the pip environment variables that are equivalent to uv's index settings in `environment`."""
    extra_indexes = f"{environment.get('UV_INDEX', '')} {environment.get('UV_EXTRA_INDEX_URL', '')}".split()
    default_index = environment.get("UV_DEFAULT_INDEX") or environment.get("UV_INDEX_URL")
    link_locations = filter(None, environment.get("UV_FIND_LINKS", "").split(","))
    is_offline = environment.get("UV_OFFLINE", "").lower() in ("1", "true", "yes", "on")
    variables = {
        "PIP_INDEX_URL": default_index and _convert_to_url(default_index),
        "PIP_EXTRA_INDEX_URL": " ".join(map(_convert_to_url, extra_indexes)),
        "PIP_FIND_LINKS": " ".join(map(_convert_to_url, link_locations)),
        "PIP_NO_INDEX": "1" if is_offline else "",
    }
    return {name: value for name, value in variables.items() if value}


def _convert_to_url(location: str) -> str:
    """Strip uv's optional `name=` prefix, and convert a path to a URL, since pip splits at spaces."""
    location = re.sub(r"^[\w.-]+=", "", location)
    return location if "://" in location else Path(location).resolve().as_uri()


def download_wheel(wheel: dict[str, Any], output_directory: Path) -> Path:
    """Download one `[[wheel]]` entry into `output_directory`, verify its hash, and return its path."""
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(output_directory)]
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", "download", *options]
    environment = convert_uv_variables(os.environ) | dict(os.environ)  # pip's own variables take precedence.
    if subprocess.run([*command, wheel["requirement"]], env=environment).returncode:
        raise RuntimeError(f"cannot download {wheel['requirement']}. {_DOWNLOAD_ADVICE}")
    (path,) = output_directory.glob(f"{wheel['package']}-*.whl")
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    if digest != wheel["sha256"]:
        raise RuntimeError(f"{path.name} has the SHA-256 hash {digest}, expected {wheel['sha256']}")
    return path


def extract_wheel(path: Path, wheel: dict[str, Any], output_directory: Path) -> None:
    """Extract the licence, and the files that match the entry's `keep` patterns but not `drop`."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        kept = {name for pattern in wheel["keep"] for name in fnmatch.filter(names, pattern)}
        dropped = {name for pattern in wheel["drop"] for name in fnmatch.filter(names, pattern)}
        archive.extractall(output_directory, kept - dropped)
        (licence,) = fnmatch.filter(names, "*.dist-info/LICENSE")
        (output_directory / wheel["package"] / "LICENSE").write_bytes(archive.read(licence))


def apply_edit(path: Path, old: str, new: str) -> None:
    """Replace every `old` in the file with `new`, and append the change notice once."""
    source = path.read_text(encoding="utf-8")
    if old not in source:
        raise RuntimeError(f"an edit no longer applies: {path.name} does not contain {old!r}")
    edited = source.removesuffix(CHANGED_NOTICE).replace(old, new)
    path.write_text(edited + CHANGED_NOTICE, encoding="utf-8")
