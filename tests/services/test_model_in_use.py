import itertools
from dataclasses import replace

import pytest

import workbench
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.features.annotate import tagset_edits
from workbench.formats import read_text
from workbench.languages import get_language
from workbench.models.explanation import ranked_parses
from workbench.models.model import Level
from workbench.services import held_out, in_use
from workbench.services.accuracy import accuracy_curve, declined_note, summarise
from workbench.services.learning import BackgroundTraining, is_clearly_worse, learn
from workbench.services.parsed_layer import analyse
from workbench.store.project import Project

THINGS = [
    "pump",
    "valve",
    "filter",
    "motor",
    "fan",
    "belt",
    "lamp",
    "seal",
    "pipe",
    "tank",
    "drum",
    "wheel",
    "chain",
    "shaft",
    "gear",
]
NARROW = "The/DET old/ADJ [ {{ {}/NOUN }} ] {}/VERB ./STOP"  # a convention that no model knows
USUAL = "[ The/DET old/ADJ {{ {}/NOUN }} ] {}/VERB ./STOP"


def sentences(pattern, held=None, queue=""):
    lines = itertools.starmap(pattern.format, itertools.product(THINGS, ("hums", "leaks", "turns")))
    found = read_text("\n".join(lines))
    found = [replace(s, annotation=replace(s.annotation, queue=queue)) for s in found]
    return [s for s in found if held in (None, held_out.is_drawn(s))]


def usual_and_held_out():
    """Enough for a sign test."""
    ends = ("./STOP", "!/STOP", "now/ADV ./STOP")
    return [s for end in ends for s in sentences(USUAL.replace("./STOP", end), held=True)]


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """A project that holds sentences out from the start, so that a few dozen make a test."""
    monkeypatch.setattr(held_out, "NEVER_HELD_OUT", 0)
    with Project.create(tmp_path / "empty.hypertag") as project:
        yield project


def add_and_learn(project, given):
    finish(project.sentences.add(given))
    finish(learn(project))


def test_none_of_the_first_sentences_is_held_out_nor_a_later_copy_of_one(empty, monkeypatch):
    monkeypatch.setattr(held_out, "NEVER_HELD_OUT", 40)
    given = [s for age in ("old", "new", "big") for s in sentences(USUAL.replace("old", age))]
    finish(empty.sentences.add(given + given[:40]))
    checked = empty.sentences.annotated()
    first = held_out.first_checked(empty, checked)
    assert held_out.divided(checked[:40], first) == (checked[:40], [])
    drawn = list(filter(held_out.is_drawn, checked[40:-40]))
    assert held_out.divided(checked, first).test == drawn != []


def test_corrections_reach_the_model_in_use_and_one_step_goes_back(empty):
    add_and_learn(empty, sentences(NARROW))
    words, model = ("The", "old", "hose", "hums", "."), in_use.model_in_use(empty)
    assert model.parse([words])[0].subject == (2, 3)
    assert workbench.load(empty.path).parse_words([words])[0].subject == (2, 3)
    assert held_out.unseen(model, sentences(NARROW)) == sentences(NARROW, held=True) != []
    assert model.labels == ("subject", "verb", "object")
    assert empty.history.to_undo.label == "Import"

    in_use.go_back(empty)
    finish(learn(empty))  # Nothing is new, so the user's choice stands.
    assert in_use.model_in_use(empty).parse([words])[0].subject == (0, 3)
    assert in_use.previous_name(empty) == "Your model 1"


def test_a_worse_model_is_offered_and_does_not_take_over(empty):
    add_and_learn(empty, sentences(NARROW, held=False) + usual_and_held_out())
    held = len(usual_and_held_out())
    assert empty.parsing_run is None and f": {held} against " in declined_note(empty)
    in_use.use_model(empty, in_use.declined_run(empty).id)
    assert (in_use.name_in_use(empty), declined_note(empty)) == ("Your model 1", "")


def test_one_error_more_is_no_evidence_against_a_new_model(empty):
    add_and_learn(empty, sentences(NARROW, held=False) + sentences(USUAL, held=True)[:1])
    record = empty.runs.get(empty.parsing_run).record
    assert record["errors"] > record["rival errors"] and not declined_note(empty)


@pytest.mark.parametrize(
    ("losses", "wins", "refused"), [(6, 5, False), (5, 0, False), (6, 0, True), (0, 9, False)]
)
def test_a_model_is_clearly_worse_by_a_sign_test(losses, wins, refused):
    ties = [1] * 30
    errors, rival = [3] * losses + [0] * wins, [0] * losses + [1] * wins
    assert is_clearly_worse(errors + ties, rival + ties) is refused


def test_what_is_undone_is_unlearned_and_old_models_are_not_kept(empty):
    for sentence in sentences(USUAL, held=False)[:3]:
        add_and_learn(empty, [sentence])
    assert [run.name for run in empty.runs.all(in_use.LEARNED)] == ["Your model 2", "Your model 3"]
    while empty.history.undo():
        pass
    finish(learn(empty))
    assert empty.parsing_run is None


def test_a_choice_made_while_it_learns_stands(empty):
    add_and_learn(empty, sentences(USUAL, held=False)[:2])
    finish(empty.sentences.add(sentences(USUAL, held=False)[2:4]))
    steps = learn(empty)
    next(record for record in steps if getattr(record, "label", "") == "Storing")
    in_use.go_back(empty)
    finish(steps)
    assert empty.parsing_run is None


def test_a_learned_model_follows_a_renamed_tag(empty):
    add_and_learn(empty, sentences(NARROW))
    tagset_edits.merge_tag(empty, "NOUN", "N")
    [parse] = in_use.model_in_use(empty).parse([("The", "old", "hose", "hums", ".")])
    assert (parse.subject, parse.tags[2]) == ((2, 3), "N")


def test_another_language_has_no_model_until_a_sentence_is_checked(tmp_path):
    with Project.create(tmp_path / "de.hypertag", language="de") as project:
        finish(learn(project))
        with pytest.raises(WorkbenchError, match="no model yet"):
            in_use.model_in_use(project)
        lines = (f"[ Die/DET {{ {n}/NOUN }} ] summt/VERB" for n in ("Pumpe", "Lampe", "Uhr"))
        add_and_learn(project, read_text("\n".join(lines), project.tagset))
        model = in_use.model_in_use(project)
        assert model.parse([("Die", "Biene", "summt")])[0].subject == (0, 2)
        assert finish(summarise(project, model)).learned_from.endswith("alone")
        assert not in_use.previous_name(project)


def test_the_score_leaves_out_what_a_model_picked_and_says_when_too_few_are_left(empty):
    finish(empty.sentences.add(sentences(NARROW, queue="least confident")))
    summary = finish(summarise(empty, in_use.model_in_use(empty)))
    assert str(summary) == "English model  ·  from UD English EWT" and not summary.scores.sentences
    with pytest.raises(WorkbenchError, match="too few sentences to tell"):
        finish(accuracy_curve(empty))


def test_the_plot_starts_at_the_english_model_and_names_its_sample(empty, monkeypatch):
    monkeypatch.setattr("workbench.evaluation.learning_curve.HALVINGS", 1)
    given = sentences(NARROW, queue="random") + sentences(
        NARROW.replace("old", "new"), queue="random"
    )
    accepted = [replace(s, annotation=replace(s.annotation, origin=Origin.ACCEPTED)) for s in given]
    finish(empty.sentences.add(accepted))
    held = sum(map(held_out.is_drawn, given))
    figure = finish(accuracy_curve(empty))
    line = figure.series[0]
    assert (line.x[0], line.y[0], len(line.keys[0])) == (0, 0, held)
    assert line.x[-1] == len(given) - held and line.y[-1] > 90
    assert f"{held} from the Random sample queue" in figure.caption
    assert f"{held} are suggestions accepted unchanged" in figure.caption


def test_an_own_label_is_learned_scored_and_stored_in_the_parsed_layer(empty):
    def with_place(sentence):
        words = (*sentence.words[:4], "in", "the", sentence.words[2], ".")
        place = (LabelledSpan("place", (4, 7)),)
        checked = Annotation(Kind.TAGS_ONLY, (None,) * 8, spans=place, checked=frozenset(["place"]))
        return Sentence(words, replace(checked, queue="random"))

    given = [s for age in ("old", "new") for s in sentences(USUAL.replace("old", age))]
    add_and_learn(empty, map(with_place, given))
    empty.labels.show(["place"])
    assert (
        finish(summarise(empty, in_use.model_in_use(empty))).verdict == "F1 on a sample: place 100"
    )
    [parse] = empty.parses.of(finish(analyse(empty)), [empty.sentences[1]])
    assert {span[:2] for span in parse.spans} >= {("place", (4, 7)), ("subject", (0, 3))}


def test_corrected_questions_are_learned_but_not_a_subject_that_was_set_aside(empty):
    def asked(thing, kind):
        words = ("Does", "the", "old", thing, "hum", "?")
        return Sentence(words, Annotation(kind, (None,) * 6, (3, 4), 3))

    add_and_learn(empty, [asked(thing, Kind.OUT_OF_SCOPE) for thing in THINGS])
    assert empty.parsing_run is None
    add_and_learn(empty, [asked(f"{thing}{n}", Kind.QUESTION) for thing in THINGS for n in "12"])
    new, model = asked("hose1", Kind.QUESTION), in_use.model_in_use(empty)
    assert held_out.unseen(model, [new]) and model.parse([new.words])[0].subject == (3, 4)
    assert in_use.stored_model(empty, None).parse([new.words])[0].subject != (3, 4)


def test_a_new_label_is_learned_from_sentences_that_the_start_has_seen(empty):
    given = sentences(USUAL, held=False)[:4]
    start = in_use.model_in_use(empty)
    start = start.using(lexicon=start.lexicon.including(given))
    late = replace(given[0], annotation=replace(given[0].annotation, checked=frozenset(["place"])))
    finish(empty.sentences.add([late, *given[1:]]))
    training, _ = replace(BackgroundTraining.of(empty), start=start).divide()
    assert [sentence.words for sentence in training] == [late.words]


def test_a_net_from_nothing_does_not_replace_a_learned_model_untested(empty):
    add_and_learn(empty, sentences(USUAL, held=False)[:3])
    learned = empty.parsing_run
    tagset_edits.replace_tagset(empty, get_language("de").tagset())
    assert BackgroundTraining.of(empty).start is None
    finish(learn(empty))
    assert empty.parsing_run == learned


def test_a_label_s_first_suggestions_are_not_kept_out_by_those_that_are_wrong(empty):
    def checked(sentence, *more):
        gold = sentence.annotation
        gold = replace(gold, spans=(*gold.spans, *more), checked=frozenset({"age"}))
        return replace(sentence, annotation=gold)

    marked = [checked(each, LabelledSpan("age", (1, 2))) for each in sentences(USUAL, held=False)]
    add_and_learn(empty, marked + [checked(each) for each in sentences(USUAL, held=True)])
    [parse] = in_use.model_in_use(empty).parse(
        [sentences(USUAL, held=True)[0].words], until=Level.LABELS
    )
    assert "age" in {found.label for found in parse.spans}


def test_a_model_of_five_sentences_is_not_sure(tmp_path):
    with Project.create(tmp_path / "field.hypertag", language="qaa") as project:
        lines = [f"Kuti/VERB {thing}/NOUN" for thing in THINGS[:4]]
        given = read_text("\n".join([*lines, "[ { Pay/PRON } ] hamun/VERB"]), project.tagset)
        bare = [replace(s.annotation, kind=Kind.NO_SUBJECT) for s in given[:4]]
        given[:4] = [replace(s, annotation=gold) for s, gold in zip(given, bare, strict=False)]
        add_and_learn(project, given)
    with Project(project.path) as reopened:
        ranked = ranked_parses(in_use.model_in_use(reopened), ("Kuti", "wasi"))
    assert 0 < sum(parse.confidence for parse in ranked) < 0.5


def test_checking_an_early_sentence_again_moves_none_into_or_out_of_the_test(empty, monkeypatch):
    monkeypatch.setattr(held_out, "NEVER_HELD_OUT", 2)
    add_and_learn(empty, sentences(NARROW, held=True)[:4])
    first, *_, third, fourth = empty.sentences.annotated()
    empty.sentences.annotate(first.id, first.annotation)
    finish(learn(empty))
    model = in_use.model_in_use(empty)
    assert held_out.unseen(model, [first, third, fourth]) == [third, fourth]
    assert finish(summarise(empty, model)).held_out == {third.id, fourth.id}
