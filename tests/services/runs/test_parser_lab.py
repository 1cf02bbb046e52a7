from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.corpus.splits import Method, Split
from workbench.corpus.tagset import default_tagset
from workbench.corpus.treebank import tree_of
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.scores import Answer, ParserScores
from workbench.evaluation.testing import evaluate
from workbench.features.inspect.curation import read_rule
from workbench.features.inspect.rules.proposals import adopt
from workbench.features.train.cases import Cases
from workbench.features.train.differences import RunComparison
from workbench.features.train.outlook import groups, outlook, starts
from workbench.features.train.report import run_sections, scores_table
from workbench.features.train.use import warning_before_use
from workbench.formats import read_sentences
from workbench.grammar.rules import Rules
from workbench.models.model import Level
from workbench.models.one_label import as_subject, as_subjects
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.reporting.run_result import GAIN
from workbench.services.in_use import project_model, use_model
from workbench.services.mistake import Mistake
from workbench.services.runs.experiment import run_plan
from workbench.services.runs.lab import carry_out, stored_epochs
from workbench.services.runs.parser_lab import ParserLab, data_for
from workbench.services.runs.plan import Plan, Start
from workbench.services.runs.run_files import (
    SHIPPED_ANSWERS,
    run_files,
    stored_answers,
    stored_training_data,
)
from workbench.services.subcorpora import Subcorpus, save_subcorpus
from workbench.services.training import TrainingData
from workbench.store.project import Project


@pytest.fixture
def project(tmp_path, small_corpus):
    with Project.create(tmp_path / "runs.hypertag") as project:
        finish(project.sentences.add(small_corpus[:60]))
        yield project


def store(project, plan, original=None):
    done = finish(carry_out(ParserLab(), project, plan.to_dict(), original))
    return project.runs.get(project.runs.add("parser", "run", done.stamp, done.record, done.files))


def test_a_rule_that_was_made_from_a_test_sentence_is_said_to_flatter(project):
    [fold] = data_for(project, Plan()).folds(Plan())
    for sentence, rule, warned in (fold.train[0], "TO TO", False), (fold.test[0], "DET DET", True):
        adopt(project, read_rule(project, rule), Mistake(sentence.words, sentence.annotation))
        warnings = " ".join(outlook(project, Plan())[1])
        assert ("Rules came from 1 of the test sentences" in warnings) is warned


def test_a_stored_run_has_its_curves_and_the_answers_behind_its_scores(project):
    run = store(project, Plan(Settings(epochs=2)))
    answers = stored_answers(project, run)
    scores = ParserScores(answers).measures
    assert scores == {name: run.record["measures"][name] for name in scores}
    assert all(project.sentences[a.sentence.id].annotation == a.gold for a in answers)
    project.documents.update({answers[0].sentence.document: {"genre": "manual"}}, "Edit")
    assert stored_answers(project, run)[0].sentence == project.sentences[answers[0].sentence.id]
    assert {epoch.stage for epoch in stored_epochs(project, run)} == {"subject", "head"}


@pytest.mark.parametrize("net", [Net.PERCEPTRON, Net.STRUCTURED])
def test_a_run_repeats_to_the_same_weights_whatever_has_changed_since(project, net):
    plan = Plan(Settings(net, epochs=2, seed=7))
    project.set_word_tags("engine", ["NOUN", "VERB"])
    run = store(project, plan)
    project.sentences.delete([sentence.id for sentence in project.sentences][:20])
    project.set_rules(Rules())
    project.set_word_tags("engine", ["ADJ"])
    repeated, afresh = store(project, plan, run), store(project, plan)
    weights = [project.runs.model(r.id).weights().values.tolist() for r in (run, repeated, afresh)]
    assert weights[0] == weights[1] != weights[2]
    assert "reached the same weights" in repeated.record["remarks"][0]
    assert project.stamp.changed_since(repeated.stamp) == ["corpus", "rules", "lexicon"]


def test_a_test_file_is_read_once_and_kept_with_the_run(project, tmp_path):
    path = tmp_path / "reader.brackets"
    path.write_bytes((DATA / "little-reader.brackets").read_bytes())
    plan = Plan(Settings(epochs=1), Split(Method.FILE, file=str(path)))
    run = store(project, plan)
    path.unlink()
    assert all(answer.sentence.id < 0 for answer in stored_answers(project, run))
    assert stored_answers(project, store(project, plan, run)) == stored_answers(project, run)
    with pytest.raises(WorkbenchError, match=r"reader\.brackets"):
        store(project, replace(plan, seeds=2))


def result_of(run):
    return ParserLab().result(run.name, run.record)


def test_one_split_has_one_count_though_sentences_recur(project, small_corpus):
    finish(project.sentences.add([*small_corpus[60:160], *small_corpus[:40]]))
    plan = Plan(Settings(epochs=1), Split(share=40), seeds=2)
    [fold] = data_for(project, Plan()).folds(plan)
    count = sum(sentence.declarative for sentence in fold.test)
    assert len({s.words for s in fold.test if s.declarative}) < count
    run = store(project, plan)
    result, answers = result_of(run), stored_answers(project, run)
    theirs = stored_answers(project, run, SHIPPED_ANSWERS)
    comparison = RunComparison.of({result: answers, result.baseline: theirs})
    assert f"has {count} with a subject" in outlook(project, plan)[0]
    assert result.counts[LEAD] == result.baseline.counts[LEAD] == comparison.count == count
    assert len(Cases.judged("", lambda: answers, LEAD).find()) == count

    shipped = finish(evaluate(project_model(project, None), fold.test)).measures[LEAD]
    assert result.baseline.measures[LEAD] == pytest.approx(shipped)
    assert result.measures[GAIN] == pytest.approx(result.measures[LEAD] - shipped)
    assert result.intervals[GAIN][0] < result.measures[GAIN] < result.intervals[GAIN][1]
    assert result.notes == {"no_subject": "cannot answer"}
    assert "does worse than the model in use" in finish(warning_before_use(project, run))


def test_a_small_test_says_that_it_cannot_tell(project):
    run = store(project, Plan(Settings(Net.STRUCTURED, epochs=2), Split(share=5)))
    assert result_of(run).notes == {GAIN: "too few to tell"}
    assert "too few to tell" in finish(warning_before_use(project, run))
    project.labels.show(["object"])
    assert finish(warning_before_use(project, run)).endswith("in use finds: object.")


def test_the_shipped_model_is_not_beaten_on_sentences_that_it_learned_from(tmp_path, treebank):
    with Project.create(tmp_path / "ewt.hypertag") as project:
        finish(project.sentences.add(treebank("ewt-ud-train")[:50]))
        result = result_of(store(project, Plan(Settings(epochs=1))))
    assert result.notes[GAIN] == "it learned from these" and GAIN not in result.measures


def test_going_on_keeps_what_the_shipped_model_knows_and_owns_up_to_a_seen_test(project):
    run = store(
        project, Plan(Settings(Net.STRUCTURED), Split(share=50), start=Start("English model"))
    )
    result, model = result_of(run), project.runs.model(run.id)
    scored = sum(LEAD in answer.verdict for answer in stored_answers(project, run))
    sentences_lost = round((result.baseline.measures[LEAD] - result.measures[LEAD]) / 100 * scored)
    assert scored > 20 and sentences_lost <= 1 and not result.flattered
    assert "senator" in model.lexicon.counts
    assert not any(model.lexicon.has_seen(a.sentence) for a in stored_answers(project, run))
    again = store(project, Plan(Settings(Net.STRUCTURED), Split(seed=1), start=Start("it", run.id)))
    assert result_of(again).notes[GAIN] == "its start learned from these"
    assert "flatters its scores" in again.record["remarks"][0]
    learned = [
        a.sentence for a in stored_answers(project, again) if model.lexicon.has_seen(a.sentence)
    ]
    assert learned and all(map(project.runs.model(again.id).lexicon.has_seen, learned))


def test_a_run_of_every_label_has_an_f1_for_each(tmp_path, treebank):
    with Project.create(tmp_path / "gum.hypertag") as project:
        finish(project.sentences.add(treebank("gum-ud-dev")[:600:8]))
        settings = Settings(Net.STRUCTURED, epochs=1, spans=SpanChoice.ALL)
        run = store(project, Plan(settings, Split(share=40), start=Start("English model")))
        tested = [answer.sentence for answer in stored_answers(project, run)]
        assert all(map(tree_of, stored_training_data(project, run).corpus))
        [main] = data_for(project, Plan()).folds(Plan(split=Split(share=40)))
        models = project.runs.model(run.id), project_model(project, None)
    assert (
        [s.id for s in tested if s.in_scope] == [s.id for s in main.test] != [s.id for s in tested]
    )
    result = result_of(run)
    for scored, model in zip((result, result.baseline), models, strict=True):
        parses = model.parse([sentence.words for sentence in tested], until=Level.LABELS)
        for label, score in ParserScores.of(tested, parses, CLAUSE_LABELS).tallies.items():
            assert scored.measures[f"f1 {label}"] == pytest.approx(score.f1)
            assert scored.counts[f"f1 {label}"] == len(tested)
    assert {"Subject F1", "Verb F1", "Object F1"} < {
        c.title for c in scores_table([result]).columns
    }


def test_a_users_own_label_is_scored_though_no_subject_is_marked(tmp_path):
    def sentence(noun, place):
        words = ("We", "left", "the", noun, "in", "the", place, ".")
        spans = (LabelledSpan("place", (4, 7)),)
        return Sentence(
            words, Annotation(Kind.TAGS_ONLY, (None,) * 8, spans=spans, checked={"place"})
        )

    nouns, places = ["dog", "key", "car", "book", "bag"], ["house", "garden", "shed", "park"]
    with Project.create(tmp_path / "own.hypertag") as project:
        finish(project.sentences.add(sentence(noun, place) for noun in nouns for place in places))
        plan = Plan(Settings(Net.STRUCTURED, spans=SpanChoice.ALL), start=Start("English model"))
        run = store(project, plan)
        result, answers = result_of(run), stored_answers(project, run)
        assert "The test has 4" in outlook(project, plan)[0]
    assert (result.measures["f1 place"], result.counts["f1 place"]) == (100, 4)
    assert run.record["remarks"] == ["F1 by label: place 100.0."]
    figure = run_sections({result: answers})["The nets compared"][1]
    assert figure.title == "Every place right, of 4 sentences"


def test_another_language_has_no_shipped_model_to_start_from_or_to_beat(tmp_path, small_corpus):
    with Project.create(tmp_path / "sv.hypertag", default_tagset(), language="sv") as project:
        finish(project.sentences.add(small_corpus[:20]))
        assert starts(project) == {}
        run = store(project, Plan(Settings(epochs=1)))
        assert result_of(run).baseline is None and not finish(warning_before_use(project, run))
        use_model(project, run.id)
        assert starts(project)["Model in use, adapted"] == Start("run", run.id)


def test_a_group_is_held_out_whole(project):
    documents = [("a", "news"), ("b", "fiction"), ("c", "news")]
    finish(
        project.sentences.add(
            replace(sentence, document=name, document_metadata={"genre": genre})
            for place, (name, genre) in enumerate(documents)
            for sentence in read_sentences(DATA / "little-reader.brackets")[place:30:3]
        )
    )
    assert ("genre", "news") in groups(project)
    plan = Plan(Settings(epochs=1), Split(Method.GROUP, field="genre", value="news"))
    run = store(project, plan)
    tested = [answer.sentence.document for answer in stored_answers(project, run)]
    assert sorted(tested) == ["a"] * 10 + ["c"] * 10
    assert "the same weights" in store(project, plan, run).record["remarks"][0]
    with pytest.raises(WorkbenchError, match="no annotated sentence has the genre “verse”"):
        store(project, replace(plan, split=replace(plan.split, value="verse")))


def test_a_run_can_keep_to_a_subcorpus(project):
    reader = read_sentences(DATA / "little-reader.brackets")[:20]
    finish(project.sentences.add(replace(each, metadata={"genre": "reader"}) for each in reader))
    save_subcorpus(project, Subcorpus("Easy", {"genre": ("reader",)}))
    plan = Plan(Settings(epochs=1), Split(Method.FOLDS, folds=2), subcorpus="Easy")
    tested = {answer.sentence.words for answer in stored_answers(project, store(project, plan))}
    assert tested == {sentence.words for sentence in reader if sentence.in_scope}
    assert plan.name == "Hodyne, Easy, 2 folds"


def test_a_large_corpus_is_not_read_to_describe_a_plan(project, monkeypatch):
    monkeypatch.setattr("workbench.features.train.outlook._MOST_READ", 10)
    monkeypatch.setattr(project.sentences, "each", None)
    assert "60 annotated sentences" in outlook(project, Plan())[0]


def mark_verbs(project):
    for sentence in list(project.sentences)[:50]:  # Four of them have no verb.
        gold = sentence.annotation
        verbs = [place for place, tag in enumerate(gold.tags) if tag in ("VERB", "AUX")]
        spans = (*gold.spans, *(LabelledSpan("verb", (place, place + 1)) for place in verbs))
        project.sentences.annotate(sentence.id, replace(gold, spans=spans, checked={"verb"}))


def test_a_papers_net_learns_any_one_label(project):
    """The default rules forbid a lone verb as a subject, so they must not apply to this label."""
    mark_verbs(project)
    plan = Plan(Settings(label="verb"), Split(Method.FOLDS, folds=2))
    run = store(project, plan)
    result = result_of(run)
    assert (result.counts[LEAD], result.baseline) == (46, None) and result.measures[LEAD] > 50
    assert ParserLab().columns([result])[LEAD].title == "Verb right"
    [parse] = project_model(project, run.id).parse(
        [["The", "valve", "is", "open", "."]], until=Level.LABELS
    )
    assert parse.spans == (LabelledSpan("verb", (2, 3)),)
    with pytest.raises(WorkbenchError, match="cannot be the project's parser"):
        finish(warning_before_use(project, run))
    with pytest.raises(WorkbenchError, match="cannot be the project's parser"):
        use_model(project, run.id)
    with pytest.raises(WorkbenchError, match="labelled “topic”; mark some, or choose one of verb"):
        store(project, Plan(Settings(label="topic")))


def test_the_answers_of_one_label_keep_that_label_and_repeat(project):
    mark_verbs(project)
    plan = Plan(Settings(label="verb", epochs=2))
    run = store(project, plan)
    answers = stored_answers(project, run)
    analyses = [each for answer in answers for each in (answer.gold, answer.analysis)]
    assert {span.label for analysis in analyses for span in analysis.spans} == {"verb"}
    placed = [answer.chosen_span == answer.right_span for answer in answers if answer.right_span]
    assert 100 * sum(placed) / len(placed) == result_of(run).measures[LEAD]
    assert "the same weights" in store(project, plan, run).record["remarks"][0]


def test_one_label_has_the_same_lexicon_in_a_run_and_on_the_command_line(project):
    mark_verbs(project)
    plan = Plan(Settings(label="verb", epochs=1))
    of_run, of_command = (
        finish(data.train(plan.settings)).lexicon
        for data in (data_for(project, plan), TrainingData.of_project(project))
    )
    unchecked = list(project.sentences)[50:]
    assert of_run.seen == of_command.seen and not all(map(of_command.has_seen, unchecked))


def test_answers_that_release_2_stored_as_subjects_open_under_their_label(project):
    mark_verbs(project)
    plan = Plan(Settings(label="verb", epochs=2))
    run, data = store(project, plan), data_for(project, plan)
    tested = finish(run_plan(plan, data))
    as_stored = [
        Answer(*as_subjects([answer.sentence], "verb"), as_subject(answer.analysis), answer.verdict)
        for answer in tested.scores.answers
    ]
    assert any(answer.gold.subject and answer.analysis.subject for answer in as_stored)
    files = run_files(data, replace(tested, scores=ParserScores(as_stored)), ())
    old = project.runs.get(project.runs.add(ParserLab.name, "Old", run.stamp, run.record, files))
    for answer, new in zip(stored_answers(project, old), tested.scores.answers, strict=True):
        assert (answer.key, answer.verdict) == (new.key, new.verdict)
        assert answer.analysis.spans == new.analysis.spans and answer.gold.subject is None
