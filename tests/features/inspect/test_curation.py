from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.features.inspect.curation import (
    add_rules,
    contradicting,
    decide,
    edit_rule,
    enable_rules,
    find_rule,
    import_rules,
    remove_rules,
    set_limits,
)
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.candidates import not_yet_banned
from workbench.grammar.rule_editing import RuleDecision
from workbench.grammar.rules import Limits, Prohibition
from workbench.models.model import Level
from workbench.models.settings import Settings, Stage
from workbench.models.training import train
from workbench.store.model_file import save_model, shipped_model
from workbench.store.project import Project

TYPED = "# Zoë’s rules\n\nlimit subject 9\n(det, verb)\t# naïve\n[ poss\n"


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "p.hypertag") as project:
        yield project


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_is_imported_however_it_was_saved(project, tmp_path, encoding, newline):
    (path := tmp_path / "mine.txt").write_text(TYPED, encoding, newline=newline)
    before, problems = project.rules, []
    import_rules(project, path, warn=problems.append)
    assert ["cp1252" in each.message for each in problems] == [True] * (encoding == "cp1252")
    assert project.rules.listed == (
        *before.listed,
        Prohibition(("DET", "VERB"), "naïve", "mine.txt"),
    )
    assert project.rules.limits == Limits(15, 9, 3)
    project.history.undo()
    assert project.rules == before


def test_a_file_can_take_the_tables_place(project, tmp_path):
    (path := tmp_path / "mine.txt").write_text(TYPED, "utf-8")
    import_rules(project, path, merge=False)
    found = [(str(rule), rule.origin) for rule in project.rules.listed]
    assert found == [("DET VERB", "mine.txt"), ("[ POSS", "default")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no rule"),
        (b"# a comment\n", "holds no rule"),
        (b"TO TO\nDET\n", "line 2"),
        (b"%PDF-1.7", "PDF"),
        (b"TO TO\n" * 20_001, "at most 20,000 lines"),
    ],
    ids=["empty", "comment", "mistake", "pdf", "long"],
)
def test_a_bad_file_changes_nothing(project, tmp_path, content, cause):
    (path := tmp_path / "bad.rules").write_bytes(content)
    before = project.rules
    with pytest.raises(WorkbenchError, match=rf"bad\.rules.*{cause}"):
        import_rules(project, path, merge=False)
    assert project.rules == before


def test_a_rule_that_is_added_again_keeps_its_origin_and_what_a_user_wrote(project):
    symbols = ("[", "POSS")
    enable_rules(project, [find_rule(project, "[ POSS")], False)
    decide(project, [symbols], RuleDecision.DEFERRED)
    add_rules(project, [Prohibition(symbols, "mine")])
    add_rules(project, [Prohibition(symbols, "the net's", "Hodyne")])
    assert find_rule(project, "[ POSS") == Prohibition(symbols, "mine", "default")
    assert not project.verdicts


@pytest.mark.parametrize(
    "edit",
    [
        lambda project, _: add_rules(project, [Prohibition(("TO", "TO"))]),
        lambda project, _: edit_rule(project, "[ POSS", Prohibition(("TO", "TO"))),
        lambda project, _: remove_rules(project, [Prohibition(("[", "POSS"))]),
        lambda project, _: enable_rules(project, [Prohibition(("[", "POSS"))], False),
        lambda project, _: set_limits(project, Limits(3, 3)),
        lambda project, _: decide(project, [("TO", "TO")], RuleDecision.REJECTED),
        import_rules,
    ],
)
def test_an_edit_that_waits_for_another_keeps_what_that_one_wrote(project, tmp_path, edit):
    (path := tmp_path / "mine.txt").write_text("TO TO", "utf-8")
    with ThreadPoolExecutor(1) as pool:
        with project.history.edit("A long edit"):
            waiting = pool.submit(edit, project, path)
            with pytest.raises(TimeoutError):
                waiting.result(0.05)
            add_rules(project, [Prohibition(("DET", "DET"))])
            decide(project, [("ADV", "ADV")], RuleDecision.DEFERRED)
        waiting.result()
    assert find_rule(project, "DET DET")
    assert ("ADV", "ADV") in project.verdicts


def test_an_effect_says_whether_the_rule_s_own_sentences_were_left_out(project, small_corpus):
    finish(project.sentences.add(small_corpus[:3]))
    made, typed = Prohibition(("[", "DET"), origin="a mistake"), Prohibition(("[", "NOUN"))
    add_rules(project, [made], sources={fingerprint(small_corpus[0].words)})
    add_rules(project, [typed])
    effects = finish(Inspection(project).effects(None, project.rules, [made, typed]))
    assert "in 2 test sentences" in effects["[ DET"].in_words()
    assert "in 3 test sentences" in effects["[ NOUN"].in_words()


def test_a_hodyne_of_another_label_offers_rules_for_that_label(project, small_corpus, tmp_path):
    words = [sentence.words for sentence in small_corpus[:40]]
    parses = shipped_model().parse(words, until=Level.LABELS)
    sentences = [Sentence(parse.words, parse.accepted()) for parse in parses]
    finish(project.sentences.add(sentences))
    settings = Settings(stage=Stage.SUBJECT, epochs=2, label="object")
    save_model(
        finish(train(sentences, settings, project.lexicon(), project.rules)), tmp_path / "m.npz"
    )
    found = Inspection(project).ranking(tmp_path / "m.npz").candidates
    assert {candidate.rule.label for candidate in found} == {"object"}
    for candidate in (found[0], max(found, key=lambda candidate: candidate.excludes)):
        assert candidate.excludes == len(contradicting(project, [candidate.rule]))
    assert candidate.excludes and found[0].prunes > 1
    add_rules(project, [found[0].accepted("Hodyne")])
    assert found[0] not in not_yet_banned(found, project.rules, project.tagset)
