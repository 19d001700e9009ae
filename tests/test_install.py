import json
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import REPOSITORY_ROOT, run_cli_subprocess


def test_help_lists_builtin_and_plugin_subcommands(tmp_path):
    process = run_cli_subprocess("--help", cwd=tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert {"train", "evaluate", "predict", "score", "find-lr"} <= set(process.stdout.split())


def test_plugins_register_offline_from_any_directory(tmp_path):
    program = """
import sys
attempts = []
network_events = ("socket.connect", "socket.getaddrinfo")
sys.addaudithook(lambda event, args: event in network_events and attempts.append(args))
from allennlp.common.plugins import import_plugins
from allennlp.models import Model
import_plugins()
assert {"g2gt", "coarse_to_fine", "coref"} <= set(Model.list_available())
assert not attempts, attempts
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 0


@pytest.mark.slow
def test_installed_wheel_predicts_and_trains(tmp_path):
    def run_command(*command, cwd=tmp_path):
        return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout

    uv = (sys.executable, "-m", "uv", "--quiet")
    # uv builds the wheel from the sdist.
    run_command(*uv, "build", "--python", sys.executable, "--out-dir", tmp_path, REPOSITORY_ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"allennlp/LICENSE", "allennlp/CHANGES.toml", "coref_g2gt/py.typed"} <= set(archive.namelist())
    run_command(sys.executable, "-m", "venv", "environment")
    bin_directory = tmp_path / "environment/bin"
    (torch_requirement,) = (
        line
        for line in (REPOSITORY_ROOT / "requirements.txt").read_text().split()
        if line.startswith("torch==")
    )
    run_command(*uv, "pip", "install", "--python", bin_directory / "python", torch_requirement, wheel)
    (tmp_path / "short.txt").write_text("Omar bought a kettle. He filled it.")
    output = run_command(bin_directory / "allennlp", "predict", "default", "short.txt")
    assert [[0, 0], [5, 5]] in json.loads(output)["clusters"]
    overrides = json.dumps(
        {
            key: str(REPOSITORY_ROOT / "fixtures/sample.conll")
            for key in ("train_data_path", "validation_data_path")
        }
    )
    run_command(
        bin_directory / "allennlp",
        "train",
        REPOSITORY_ROOT / "fixtures/g2gt_truncated.jsonnet",
        "-s",
        "run",
        "-o",
        overrides,
    )
    output = run_command(
        bin_directory / "allennlp", "predict", "run/model.tar.gz", REPOSITORY_ROOT / "fixtures/story.txt"
    )
    assert [0, 1] in json.loads(output)["clusters"][0]
