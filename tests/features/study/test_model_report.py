"""A study's model: saved, reported, and fitted again by R from the report's own files."""

import shutil
import subprocess
from dataclasses import replace

import pytest

import workbench
from tests.toy_datives import QUERY, datives
from workbench.core.steps import finish
from workbench.features.study.coding.columns import CodedColumn, save_column
from workbench.features.study.coding.edits import set_code
from workbench.features.study.coding.places import hit_places
from workbench.features.study.coding.sheets import import_codes
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.method import method_of_search
from workbench.features.study.regression.fitting import fit
from workbench.features.study.regression.formula import Factor
from workbench.features.study.regression.of_hits import RegressionSettings, design_of, selections
from workbench.features.study.report import study_report
from workbench.features.study.report_files import report_files
from workbench.features.study.running import run_study
from workbench.features.study.studies import Study, find_study, save_study
from workbench.features.study.variables.definition import Definition

ODD_NAME = 'rôle `of` "it"'
ODD_VALUES = ("=1+1", 'a "b", \\n', "NA", "שָׁלוֹם 😀")
LOGISTIC = RegressionSettings(
    Factor("double"),
    (Factor("T.length", "log"), Factor(ODD_NAME, level="NA"), Factor("age", "scale")),
    (("T.length", "age"),),
    ("V.lemma", "document"),
)
LINEAR = RegressionSettings(
    Factor("R.length"), (Factor("double"), Factor("T.length", "factor"), Factor("animacy"))
)
STUDY = Study(
    QUERY,
    variables=(Definition("double", "with { V -[iobj]-> R }"),),
    coding=CodingSettings(sample=300),
    regression=LOGISTIC,
)


@pytest.fixture
def found(make_corpus):
    made = enumerate(datives(400))
    sentences = (replace(d.sentence, metadata={ODD_NAME: ODD_VALUES[n % 4]}) for n, d in made)
    project = make_corpus(*sentences).project
    save_study(project, "Datives", STUDY)
    assert find_study(project, "Datives") == STUDY
    places = hit_places(finish(run_study(project, STUDY)).kept)
    save_column(project, CodedColumn.of("animacy", [("thing", "t"), ("human", "h")], ""))
    set_code(project, places[:100], "animacy", "human")
    set_code(project, places[100:250], "animacy", "thing")
    return project, finish(run_study(project, STUDY)).kept


def test_the_method_counts_the_hits_from_the_query_to_the_model(found):
    project, hits = found
    ages = hits.index.fields.column("age")[hits.sentences]
    lacking = int(ages.having("", "NA").sum())
    report = finish(study_report(project, hits, STUDY))
    method = report["Method"][0]
    assert "found 320 hits, which were thinned to a random sample of 300" in method
    assert f"in {300 - lacking} hits" in method and f"Another {lacking} hits were dropped" in method
    assert "Forest plot" in [getattr(item, "title", "") for item in report["Regression"]]
    chosen = selections(design_of(hits, LOGISTIC))
    assert len(chosen[0].pick(hits)) == 300 - lacking > len(chosen[2].pick(hits)) > 0

    unsound = replace(LOGISTIC, predictors=(Factor("e.label"),), interactions=())
    [reason] = finish(study_report(project, hits, replace(STUDY, regression=unsound)))["Regression"]
    assert reason.startswith("Left out: separation")
    assert list(report_files(project, hits, unsound)) == ["hits.csv"]


def test_the_method_says_what_was_coded_and_how_far_a_second_coder_agrees(found, tmp_path):
    project, hits = found
    ids = [row["hit_id"] for row in workbench.coding(project.path, study="Datives").hits()]
    theirs = zip(ids[90:110], ["human"] * 8 + ["thing"] * 12, strict=True)
    sheet = tmp_path / "second.csv"
    sheet.write_text("hit_id,animacy\n" + "".join(f"{id},{code}\n" for id, code in theirs))
    import_codes(project, sheet, "B", ())
    method = method_of_search(project, hits)
    assert "It read checked analyses only." in method
    assert "animacy was coded in 250 hits, as “thing” or “human”." in method
    assert "coded 20 of these, and agrees with the final code in 18 (90.0%, Cohen" in method
    assert method.endswith("kappa 0.80).")


def test_a_coded_column_keeps_its_order_and_hits_without_a_code_are_dropped(found):
    design = design_of(found[1], LINEAR)
    assert design.references[Factor("animacy")] == "thing" and design.missing == {"animacy": 50}


@pytest.mark.skipif(not shutil.which("Rscript"), reason="it needs R with lme4")
@pytest.mark.parametrize(("settings", "locale"), [(LOGISTIC, "C"), (LINEAR, "C.UTF-8")])
def test_the_r_script_gives_the_same_model(found, tmp_path, monkeypatch, settings, locale):
    project, hits = found
    (folder := tmp_path / "my report").mkdir()
    for name, write in report_files(project, hits, settings).items():
        finish(write(folder / name.replace("hits", "hits-2")))
    with (folder / "model.R").open("a") as script:
        script.write('cat("\\nFIGURES", coef(summary(model))[, 1:2])\n')
    monkeypatch.setenv("LC_ALL", locale)
    done = subprocess.run(["Rscript", folder / "model.R"], capture_output=True, encoding="utf-8")
    if "no package called" in done.stderr:
        pytest.skip("it needs R's lme4")
    assert done.returncode == 0, done.stderr
    model = finish(fit(design_of(hits, settings)))
    theirs = list(map(float, done.stdout.partition("FIGURES")[2].split()))
    assert theirs == pytest.approx([*model.estimates, *model.errors], abs=model.errors.min() / 50)
