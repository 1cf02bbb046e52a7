import json

import pytest

from tests.toy_choices import choices, write_table


def test_regress_prints_a_model_as_json_or_text_or_names_what_is_wrong(hypertag, tmp_path):
    table = write_table(tmp_path / "choices.csv", choices())
    formula = "that ~ length * pronoun + (1|speaker) + (1|verb)"
    done = hypertag("regress", "choices.csv", formula, "--format", "json")
    record = json.loads(done.stdout)
    assert (done.returncode, done.stderr, record["modelled"]) == (0, "", "present")
    assert record["fixed"][1]["term"] == "length"
    assert record["random"] == pytest.approx({"speaker": 0.911, "verb": 0.974}, abs=0.002)

    done = hypertag("regress", "-", "pause ~ length + (1|genre)", stdin=table.read_text())
    assert "With each further unit of length, pause rises by" in done.stdout
    assert done.stderr.startswith("hypertag: warning: Few groups")

    done = hypertag("regress", "choices.csv", "that ~ verb + (1|verb)", "--format", "json")
    assert (done.returncode, done.stdout) == (1, "") and "collinearity" in done.stderr
