"""Windows' shells hand a pattern to the program as it was typed."""


def test_patterns_match_files_but_a_query_stays_as_typed(real_program, tmp_path):
    (tmp_path / "texts [old]").mkdir()
    for name, text in ("b.txt", "Belts slip."), ("a.txt", "Oil drips."), ("c.md", "Not this."):
        (tmp_path / "texts [old]" / name).write_text(text)
    (tmp_path / "slipper").touch()
    assert real_program("import", "p.hypertag", "texts [old]/*.txt").returncode == 0
    exported = real_program("export", "p.hypertag").stdout.splitlines()
    texts = [line for line in exported if line.startswith("# text")]
    assert texts == ["# text = Oil drips.", "# text = Belts slip."]
    assert "slip" in real_program("search", "p.hypertag", "slip*").stdout
    unmatched = real_program("import", "p.hypertag", "*.docx")
    assert unmatched.returncode == 1 and "*.docx" in unmatched.stderr
