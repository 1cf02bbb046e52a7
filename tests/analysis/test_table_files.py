from workbench.analysis.figures import Column, Table
from workbench.analysis.table_files import to_html, to_latex

TABLE = Table("50% of Γ", [Column("Run"), Column("n", 0)], [("[ a_b & \\input{x} <i>", 1234)])


def test_latex_prints_a_users_text_and_runs_none_of_it():
    latex = to_latex(TABLE)
    assert r"\caption{50\% of $\Gamma$.}" in latex
    assert r"{[} a\_b \& \textbackslash{}input\{x\} \textless{}i\textgreater{} & 1,234 \\" in latex


def test_html_escapes_cells():
    assert "<td>[ a_b &amp; \\input{x} &lt;i&gt;</td>" in to_html(TABLE)
