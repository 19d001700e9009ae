from coref_g2gt.formats.file_search import find_files


def test_glob_works_in_directory_with_brackets(tmp_path):
    for name in ("run [1]/a1.txt", "run [1]/a2.txt", "run 1/a1.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files(tmp_path / "run [1]/*[1].txt", (".txt",)) == [tmp_path / "run [1]/a1.txt"]
    assert len(find_files(tmp_path / "run [1]/**", (".txt",))) == 2


def test_directory_search_reports_skipped_paths(tmp_path, caplog):
    for name in ("a.txt", "b.pdf", ".c.txt"):
        (tmp_path / name).touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert find_files(tmp_path, (".txt",)) == [tmp_path / "a.txt"]
    assert all(text in caplog.text for text in ("skipped 3 paths", "b.pdf", ".c.txt", "loop"))
