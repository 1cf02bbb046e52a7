"""Windows' shells hand a pattern to the program as it was typed."""


def test_patterns_match_files_but_a_query_stays_as_typed(hypertag, tmp_path):
    (tmp_path / "texts [old]").mkdir()
    for name, text in ("b.txt", "Belts slip."), ("a.txt", "Oil drips."), ("c.md", "Not this."):
        (tmp_path / "texts [old]" / name).write_text(text)
    (tmp_path / "slipper").touch()
    assert hypertag("import", "p.hypertag", "texts [old]/*.txt").returncode == 0
    exported = hypertag("export", "p.hypertag").stdout.splitlines()
    texts = [line for line in exported if line.startswith("# text")]
    assert texts == ["# text = Oil drips.", "# text = Belts slip."]
    assert "slip" in hypertag("search", "p.hypertag", "slip*").stdout
    unmatched = hypertag("import", "p.hypertag", "*.docx")
    assert unmatched.returncode == 1 and "*.docx" in unmatched.stderr
