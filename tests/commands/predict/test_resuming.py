import signal
import subprocess
import time

import pytest

from coref_g2gt.commands.predict.outputs import OutputFormatter
from tests.commands.predict.helpers import parse_records, write_story_records
from tests.helpers import ALLENNLP_EXECUTABLE, get_cli_error


@pytest.mark.parametrize("name", ["out.jsonl", "out.html"])
def test_interrupted_run_preserves_existing_output_and_resumes(
    light_archive_path, run_predict, tmp_path, monkeypatch, name
):
    input_path, output_path = write_story_records(tmp_path / "in.jsonl", 9), tmp_path / name
    run_predict(input_path, "--output-file", tmp_path / f"expected_{name}")
    output_path.write_text("existing content")
    format_result, line_numbers = OutputFormatter.format_result, []

    def interrupt_fifth_call(self, input_record, *arguments):
        line_numbers.append(input_record.line_number)
        if len(line_numbers) == 5:
            raise KeyboardInterrupt
        return format_result(self, input_record, *arguments)

    monkeypatch.setattr(OutputFormatter, "format_result", interrupt_fifth_call)
    assert get_cli_error("predict", light_archive_path, input_path, "--output-file", output_path) == "130"
    with (tmp_path / f"{name}.partial").open("a") as partial_file:
        partial_file.write('{"truncated')
    changed_arguments = (
        "predict",
        light_archive_path,
        input_path,
        "--output-file",
        output_path,
        "--resume",
        "--singletons",
    )
    assert "differ" in get_cli_error(*changed_arguments)
    assert output_path.read_text() == "existing content"
    run_predict(input_path, "--output-file", output_path, "--resume")
    assert line_numbers == [1, 2, 3, 4, 5, 5, 6, 7, 8, 9]
    assert output_path.read_text() == (tmp_path / f"expected_{name}").read_text()


@pytest.mark.slow
def test_run_resumes_after_sigkill(light_archive_path, run_predict, tmp_path):
    input_path, output_path = write_story_records(tmp_path / "in.jsonl", 3000), tmp_path / "out.jsonl"
    partial_path = tmp_path / "out.jsonl.partial"
    with subprocess.Popen(
        [ALLENNLP_EXECUTABLE, "predict", light_archive_path, input_path, "--output-file", output_path]
    ) as process:
        while process.poll() is None and not (partial_path.exists() and partial_path.stat().st_size):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    run_predict(input_path, "--output-file", output_path, "--resume")
    assert [record["id"] for record in parse_records(output_path.read_text())] == list(range(3000))
