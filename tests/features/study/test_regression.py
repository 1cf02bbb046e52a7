"""Models of tables. The figures to be met are those of lme4 1.1-31 and R 4.2.2."""

import math
import random
import warnings

import numpy as np
import pytest

import workbench
from tests.toy_choices import choices, write_table
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.study.regression import views, wording
from workbench.features.study.regression.formula import parse_formula
from workbench.features.study.regression.maximum import maximum_likelihood
from workbench.features.study.regression.tables import regress
from workbench.formats.inputs import Input
from workbench.reporting.table_files import to_csv

CROSSED = " + (1|speaker) + (1|verb)"
BY_R = {
    "that ~ length * pronoun" + CROSSED: (
        {
            "(Intercept)": (-1.06990, 0.48700),
            "length": (0.26310, 0.06364),
            "pronounyes": (-0.24049, 0.56499),
            "length:pronounyes": (-0.19922, 0.10248),
        },
        {"speaker": 0.91118, "verb": 0.97352},
    ),
    "pause ~ log(length) + genre * pronoun" + CROSSED: (
        {
            "(Intercept)": (141.52478, 14.78647),
            "log(length)": (29.64797, 3.06175),
            "genrenews": (21.12437, 6.28345),
            "genretalk": (33.81436, 6.44627),
            "pronounyes": (-25.99370, 8.23274),
            "genrenews:pronounyes": (-9.70257, 10.80642),
            "genretalk:pronounyes": (-5.28057, 10.97953),
        },
        {"speaker": 31.20777, "verb": 39.64677},
    ),
    'that ~ scale(length) + relevel(genre, ref = "talk")': (
        {
            "(Intercept)": (0.03437, 0.17700),
            "scale(length)": (0.31688, 0.10305),
            "genrefiction": (-0.47952, 0.25887),
            "genrenews": (-0.23429, 0.24328),
        },
        {},
    ),
    "pause ~ pronoun / length": (
        {
            "(Intercept)": (164.16187, 8.50675),
            "pronounyes": (-41.47370, 14.01807),
            "pronounno:length": (7.46930, 1.52303),
            "pronounyes:length": (8.68150, 1.99126),
        },
        {},
    ),
    'genre == "news" ~ length + (1|speaker/pronoun)': (
        {"(Intercept)": (-0.45801, 0.22866), "length": (-0.01314, 0.04046)},
        {"speaker": 0, "speaker:pronoun": 0.24004},
    ),
    "pause ~ length + (1|speaker/pronoun)": (
        {"(Intercept)": (148.34710, 9.15506), "length": (7.75626, 1.11840)},
        {"speaker": 26.47938, "speaker:pronoun": 19.36407},
    ),
}


@pytest.fixture
def model(tmp_path):
    """The fit of a formula to some rows, after each function has given its column."""

    def fit(formula, rows=None, **columns):
        rows = [r | {n: of(r) for n, of in columns.items()} for r in rows or choices()]
        path = write_table(tmp_path / "table.csv", rows)
        return finish(regress(Input(path.name, path), formula))[0]

    return fit


@pytest.mark.parametrize("formula", BY_R)
def test_estimates_and_standard_errors_are_those_of_r(model, formula):
    record, (fixed, deviations) = views.as_record(model(formula)), BY_R[formula]
    assert [each["term"] for each in record["fixed"]] == list(fixed)
    for own, (estimate, error) in zip(record["fixed"], fixed.values(), strict=True):
        assert own["estimate"] == pytest.approx(estimate, abs=error / 200)
        assert own["se"] == pytest.approx(error, rel=0.01)
    assert record["random"] == pytest.approx(deviations, rel=0.005)


def test_p_values_are_those_of_r_and_a_balanced_design_has_its_classical_freedom(model):
    logistic, linear = (model(list(BY_R)[n]).p_values for n in (2, 3))
    assert logistic == pytest.approx([0.846048, 0.002106, 0.063981, 0.335518], rel=1e-3)
    assert linear == pytest.approx([5.696095e-59, 3.275989e-3, 1.371555e-6, 1.66169e-5], rel=1e-3)
    noise = random.Random(1).random
    rows = [{"y": n // 5 % 3 + noise(), "g": n // 5, "x": n // 20} for n in range(40)]
    assert model("y ~ x + (1|g)", rows).freedom == pytest.approx([6, 6], abs=0.05)


@pytest.mark.parametrize("outcome", ["that", "pause"])
def test_a_predictor_has_the_same_effect_in_any_unit(model, outcome):
    formula = f"{outcome} ~ length + (1|verb)"
    plain, huge = model(formula), model(formula, length=lambda r: 10**9 + 10**6 * r["length"])
    assert 10**6 * huge.estimates[1] == pytest.approx(plain.estimates[1], rel=1e-3)
    assert 10**6 * huge.errors[1] == pytest.approx(plain.errors[1], rel=1e-3)


def test_groups_that_lie_far_apart_are_fitted(model):
    shares = {"a": 0, "b": 0, "c": 0.02, "d": 0.5, "e": 0.97}
    draw = random.Random(1).random
    rows = [{"y": int(draw() < p), "g": g} for g, p in shares.items() for _ in range(60)]
    fit = model("y ~ (1|g)", rows)
    assert [*fit.estimates, *fit.errors, fit.deviations["g"]] == pytest.approx(
        [-3.048, 2.274, 4.142], rel=0.01
    )


def test_a_start_at_no_variation_is_left_and_an_endless_slope_has_no_maximum():
    def deviance(point):
        return (point[0] ** 2 - 1) ** 2 + (point[1] - 2) ** 2

    found = finish(maximum_likelihood(deviance, np.zeros(1), np.zeros(1)))
    assert [own.item() for own in found] == pytest.approx([1, 2, 1], abs=1e-3)
    endless = maximum_likelihood(lambda p: p[0] ** 2 - p[1] ** 2, np.ones(1), np.zeros(1))
    assert finish(endless)[2] is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("y~a*b+c", "y ~ a + b + a:b + c"),
        ("y ~ 1 + (a + b + c)^2 - c:a", "y ~ a + b + c + a:b + b:c"),
        ("y ~ a + b:a + a + (1 | g/h) + (1||g)", "y ~ a + a:b + (1|g) + (1|g:h)"),
        ("(y == 'a \"b') ~ (1|g)", 'y == "a \\"b" ~ 1 + (1|g)'),
        ("V.lemma ~ `a \\` b` + as.factor(हिंदी)", "V.lemma ~ `a \\` b` + factor(हिंदी)"),
        ("y ~ relevel(factor(a), 2) + ref", 'y ~ relevel(factor(a), "2") + ref'),
    ],
)
def test_a_formula_is_multiplied_out_and_can_be_written_again(typed, meant):
    assert str(parse_formula(typed)) == meant
    assert parse_formula(meant) == parse_formula(typed)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("that", "has ~ after the outcome"),
        ("that ~ length +", "ends too soon"),
        ("that ~ word length", "from “length” on"),
        ("that ~ print(length)", r"print\(…\) is not supported"),
        ("that ~ __import__('os')", "not understood"),
        ("that ~ length^2", "for a square"),
        ("that ~ 0 + length", "always has an intercept"),
        ("that ~ length - 1", "always has an intercept"),
        ("that ~ (1 + length|verb)", "random slopes are not supported"),
        ("that ~ length * (1|verb)", r"added with \+"),
        ("that ~ " + "(" * 300, "at most"),
        ("that ~ " + "*".join("abcdefghij"), "at most 100 terms"),
        ("that ~ lenght", "is “length” meant"),
        ("that ~ that", "is the outcome"),
        ("genre ~ length", '3 values .* genre == "fiction" ~$'),
        ("that ~ log(genre)", "needs numbers"),
        ('that ~ relevel(genre, "poem")', "never “poem”"),
        ("that ~ speaker * verb", "at most 100 coefficients"),
    ],
)
def test_a_mistake_in_a_formula_is_named(model, formula, cause):
    with pytest.raises(WorkbenchError, match=cause):
        model(formula, choices(200))


def present(row):
    return row["that"] == "present"


@pytest.mark.parametrize(
    ("formula", "x", "cause"),
    [
        ("that ~ x", lambda r: "a" if present(r) and r["length"] > 7 else "b", "wherever x is “a”"),
        ("that ~ x", lambda r: present(r) * 9 + r["length"], "“present” wherever x is above 9,"),
        (
            "that ~ genre + length + x",
            lambda r: r["length"] + present(r),
            "separation: “length”, “x” can",
        ),
        ("x ~ length + (1|verb)", lambda r: r["verb"] < "v4", "separation: .* value of “verb”"),
        ("that ~ length + x", lambda r: 2 * r["length"] + 1, "collinearity: “x” .* “length”"),
        ("that ~ genre + x", lambda r: r["genre"] == "news", "collinearity: “x: True”"),
        ("that ~ verb + (1|verb)", str, "collinearity: .* values of “verb”"),
        ("pause ~ (1|verb) + (1|x)", lambda r: r["verb"] * 2, "make the same groups"),
        ("that ~ genre * x", lambda r: r["genre"] != "talk" and r["length"] > 4, "none has “genre"),
        ("x ~ length", lambda r: r["pause"] > 345, "too few cases: “x” is “True” in . of 400"),
        ("pause ~ x", lambda r: r["length"] if r["pause"] > 340 else "", "more lack a value"),
        ("pause ~ x", lambda r: "NA", "has none, since 400 more lack a value of “x”"),
        ("pause ~ x", lambda r: 3, "“x” does not vary"),
        ("pause ~ (1|x)", lambda r: "same", "too few groups"),
        ("pause ~ (1|x)", str, "makes no groups"),
        ("x ~ length", lambda r: 3 * r["length"], "give “x” exactly"),
        ("x ~ length + (1|verb)", lambda r: r["length"] + int(r["verb"][1:]), "exactly|converg"),
        ("pause ~ log(x)", lambda r: r["length"] - 1, "has no logarithm"),
    ],
)
def test_a_model_whose_numbers_would_mean_nothing_is_refused_with_the_cause(
    model, formula, x, cause
):
    with pytest.raises(WorkbenchError, match=cause):
        model(formula, x=x)


def test_a_singular_fit_is_named_and_has_the_effects_of_the_model_without_the_group(model):
    twice = [row | {"half": half} for row in choices(100) for half in "abcde"]
    for outcome in "that", "pause":
        singular, plain = (model(f"{outcome} ~ length{g}", twice) for g in (" + (1|half)", ""))
        assert singular.deviations == {"half": 0} and "Singular fit" in singular.cautions[0]
        assert singular.errors == pytest.approx(plain.errors, rel=1e-3)
        assert views.random_tables(singular)[0].text(0, 2) == "singular"


def test_a_doubtful_model_is_fitted_with_a_caution(model):
    assert not model("that ~ length * pronoun + genre + (1|verb)").cautions
    near = model(
        "that ~ length + x + (1|genre)", choices(36), x=lambda r: r["length"] + r["pause"] % 1
    )
    kinds = {caution.split(":")[0] for caution in near.cautions}
    assert kinds >= {"Few cases", "Few groups", "Near collinearity"}
    mistyped = model("pause ~ x", x=lambda r: "tlak" if r["pause"] > 345 else r["genre"])
    assert mistyped.cautions[0].startswith("Rare values: “x” is “tlak”")
    spelled = model("pause ~ x", x=lambda r: r["genre"].title() if present(r) else r["genre"])
    assert "“fiction”, “Fiction” of “x” are taken to be different" in spelled.cautions[0]


def test_a_slip_in_the_outcome_or_in_the_groups_is_named(model, tmp_path):
    def spelled(row):
        return row["that"].title() if row["pause"] > 250 else row["that"]

    with pytest.raises(WorkbenchError, match="“absent”, “Absent”, which differ only in case"):
        model("x ~ length", x=spelled)
    assert (
        "of “x” are taken to be different" in model('x == "absent" ~ length', x=spelled).cautions[0]
    )
    slip = model("x ~ length", x=lambda row: 11 if row["pause"] > 345 else int(present(row)))
    assert slip.cautions[0].startswith(
        "Nearly two values: the model is linear only because x is “11”"
    )
    rows = (f"{n * 7 % 11},{n % 6}{'.0' if n > 30 else ''}" for n in range(60))
    (path := tmp_path / "joined.csv").write_text("\n".join(["y,speaker", *rows]))
    _, notes = finish(regress(Input("joined.csv", path), "y ~ (1|speaker)"))
    assert notes == ["The values “1”, “1.0” of “speaker” are taken to be different groups."]


def test_the_words_and_the_plot_give_the_same_effects_as_the_table(model):
    fit = model("that ~ length * pronoun" + CROSSED)
    assert wording.summary(fit.design).endswith("The reference level is “no” for pronoun.")
    assert "that = “present” against “absent”, in 400 rows" in wording.summary(fit.design)
    length, pronoun, both, speaker, _, _ = wording.effects(fit)
    assert length == (
        "With each further unit of length, the odds of that = “present” are 1.30 times as high "
        "(95% interval 1.15 to 1.48), where pronoun is “no”."
    )
    assert pronoun.startswith("No clear effect") and pronoun.endswith("where length is 0.")
    assert "the odds ratio of length is multiplied by 0.819" in both and "2.49 times" in speaker
    figure = views.forest_plot(fit)
    clear, unclear = figure.series
    assert figure.x.log and figure.notes[0].x == 1 and (clear.y, unclear.y) == ([0], [1, 2])
    assert [*clear.x, *unclear.x] == pytest.approx(np.exp([0.2631, -0.2405, -0.1992]), rel=1e-3)
    assert clear.band[0] == pytest.approx([math.exp(0.2631 - 1.96 * 0.06364)], rel=1e-3)
    table = views.coefficient_table(fit)
    assert table.text(1, 6) == "< 0.001" and "e-05," in to_csv(table).splitlines()[2]


def test_a_logarithm_is_told_as_a_doubling_and_a_nested_term_by_its_level(model):
    doubling = wording.effects(model("pause ~ log(length) + genre * pronoun" + CROSSED))[0]
    assert doubling.startswith("With each doubling of length, pause rises by 20.6 ")
    nested = wording.effects(model("pause ~ pronoun / length"))[2]
    assert "length, pause rises by 8.68" in nested and nested.endswith("pronoun is “yes”.")


def test_a_fall_and_its_interval_have_the_same_sign(model):
    [rise] = wording.effects(model("pause ~ length"))
    [fall] = wording.effects(model("x ~ length", x=lambda r: -r["pause"]))
    assert fall == rise.replace("pause rises", "x falls")


FORMULA = "pause ~ length + genre"


def saved(rows, delimiter=",", cell=str):
    lines = [list(rows[0]), *(map(cell, row.values()) for row in rows)]
    return "".join(delimiter.join(line) + "\n" for line in lines)


def numbered(text):
    header, *lines = text.splitlines()
    return "\n".join([header, *(f"{n}\t{line}" for n, line in enumerate(lines, 1))])


@pytest.mark.parametrize(
    "write",
    [
        lambda rows: saved(rows, ";", lambda cell: str(cell).replace(".", ",")).encode("utf-8-sig"),
        lambda rows: saved(rows, "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda rows: (
            f"Pauses, second try\n\n{saved(rows)}\nTotal,9999,99,,x\nSee the notes".encode()
        ),
        lambda rows: (saved(rows[:30]) + ",,,\n" + saved(rows[30:])).encode(),
        lambda rows: saved(rows, " , ").replace("length", "Length", 1).encode(),
        lambda rows: numbered(saved(rows, "\t")).encode(),
        lambda rows: (
            numbered(saved(rows, "\t", lambda cell: f'"{cell}"')).replace("\t", " ").encode()
        ),
    ],
)
def test_a_table_gives_the_same_model_however_it_was_saved(tmp_path, write):
    rows = choices(60)
    (tmp_path / "other.csv").write_bytes(write(rows))
    clean = workbench.regress(write_table(tmp_path / "clean.csv", rows), FORMULA)
    assert workbench.regress(tmp_path / "other.csv", FORMULA) == clean


def test_rows_that_lack_a_value_are_dropped_and_counted_but_none_is_a_category(tmp_path):
    rows = [row | {"genre": row["genre"].replace("talk", "none")} for row in choices(90)]
    gaps = [{"length": "NA"}, {"length": "?", "genre": ""}, {"pause": "#N/A"}, {"genre": "NA"}]
    with_gaps = [*(rows[0] | gap for gap in gaps), rows[0] | {"verb": ""}, *rows[1:]]
    clean, record = (
        workbench.regress(write_table(tmp_path / "t.csv", own), FORMULA)
        for own in (rows, with_gaps)
    )
    assert record["fixed"] == clean["fixed"] and record["fixed"][-1]["term"] == "genrenone"
    assert (record["cases"], record["dropped"]) == (90, 4)
    assert record["missing"] == {"pause": 1, "length": 2, "genre": 2}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",157.4,", ",157.4 ms,", "“157.4 ms” in line 2 is not a plain number"),
        (",157.4,", ",157,4,", "line 2 has more cells"),
        ("speaker", "genre", "2 columns are headed “genre”"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, old, new, cause):
    (tmp_path / "t.csv").write_text(saved(choices(60)).replace(old, new, 1))
    with pytest.raises(WorkbenchError, match=cause):
        workbench.regress(tmp_path / "t.csv", FORMULA)


def test_a_comma_that_could_be_either_is_not_read_silently(tmp_path):
    rows = [row | {"length": f"{row['length']},250"} for row in choices(60)]
    with pytest.warns(UserWarning, match="set off thousands, as in 3,250"):
        workbench.regress(write_table(tmp_path / "t.csv", rows, ";"), FORMULA)
    rows[0]["length"] = "0,250"
    with warnings.catch_warnings(action="error"):
        record = workbench.regress(write_table(tmp_path / "t.csv", rows, ";"), FORMULA)
    assert record["fixed"][1]["estimate"] > 1
