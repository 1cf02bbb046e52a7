import shutil
import string
import subprocess
from dataclasses import replace

import pytest

from workbench.reporting.figures import Column, Table
from workbench.reporting.table_files import to_html, to_latex

TABLE = Table("50% of Γ", [Column("Run"), Column("n", 0)], [("[ a_b & \\input{x} <i>", 1234)])


def test_latex_prints_a_users_text_and_runs_none_of_it():
    latex = to_latex(TABLE)
    assert r"\caption{50\% of $\Gamma$.}" in latex
    assert r"{[} a\_b \& \textbackslash{}input\{x\} \textless{}i\textgreater{} & 1,234 \\" in latex


def test_html_escapes_cells():
    assert "<td>[ a_b &amp; \\input{x} &lt;i&gt;</td>" in to_html(TABLE)


def test_a_wide_table_shrinks_and_a_long_one_breaks_across_pages():
    wide = to_latex(replace(TABLE, title="Table 6. Wide", rows=[("x" * 90, 1)]))
    assert r"\resizebox" in wide and r"\caption{Wide.}" in wide
    assert "longtable" in to_latex(replace(TABLE, rows=[("x", 1)] * 100))
    assert "usepackage" not in to_latex(TABLE)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_sets_every_shape_of_table(tmp_path):
    row = (string.punctuation + "‹é›–·…Γ−", 1)
    tables = [to_latex(replace(TABLE, rows=rows)) for rows in ([], [row], [row] * 100)]
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{graphicx,longtable}"
    document = "\n".join([preamble, r"\begin{document}", *tables, r"\end{document}"])
    (tmp_path / "tables.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-800:]
