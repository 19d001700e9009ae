import pytest

from tests.commands.predict.helpers import TINY_ARCHIVE_PATH, parse_records
from tests.helpers import run_cli


@pytest.fixture
def run_tiny_predict(tmp_path, capsys):
    """A function that runs a tiny archive in `tmp_path`, and returns the records and the error message."""

    def run_command(*arguments, archive_path=TINY_ARCHIVE_PATH):
        capsys.readouterr()
        error = None
        try:
            run_cli("predict", archive_path, *arguments, cwd=tmp_path)
        except SystemExit as system_exit:
            error = str(system_exit.code)
        return parse_records(capsys.readouterr().out), error

    return run_command


@pytest.fixture
def light_archive_path(train_fixture_model):
    return train_fixture_model("g2gt_light") / "model.tar.gz"


@pytest.fixture
def run_predict(light_archive_path, capsys):
    """A function that runs `allennlp predict` with the light model, and returns its standard output."""

    def run_command(*arguments):
        capsys.readouterr()
        run_cli("predict", light_archive_path, *arguments)
        return capsys.readouterr().out

    return run_command
