import re
import socket
import tempfile

import pytest

import workbench
from tests.toy_treebank import toy_conllu, toy_sentences
from tests.treebank_server import GSD, toy_archive, zipped
from workbench.core.errors import WorkbenchError
from workbench.features.languages import download
from workbench.features.languages.adding import add_language
from workbench.formats import limits
from workbench.languages.catalogue import treebank_named
from workbench.store.base_models import base_model


@pytest.fixture
def left_behind(user_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: [*user_folder.rglob("*"), *tmp_path.rglob("*")]


def test_a_download_becomes_one_file_with_its_credit_and_scores(treebank_server, left_behind):
    treebank_server.answers[GSD] = toy_archive()
    assert workbench.list_treebanks("German")[0]["name"] == "GSD" and not treebank_server.asked
    added = workbench.add_language("German")
    assert treebank_server.asked == [GSD]
    assert [path for path in left_behind() if path.is_file()] == [added["path"]]
    assert (added["treebank"], added["licence"]) == ("UD German GSD", "CC BY-SA 4.0")
    assert "universaldependencies.org/treebanks/de_gsd" in added["credit"]
    assert workbench.list_languages()[0] == added
    parser, test = workbench.load(language="de-AT"), toy_sentences(8, seed=1)
    assert added["scores"]["las"] == pytest.approx(parser.evaluate(test)["las"], abs=0.01)
    assert added["scores"]["las"] > 80 and "raw_las" in added["scores"]
    assert not any(map(base_model("de").load().lexicon.has_seen, test))
    workbench.remove_language("de")
    assert [each["code"] for each in workbench.list_languages()] == ["en"]


@pytest.mark.parametrize(
    ("answer", "missing", "cause"),
    [
        (None, 0, "error 404"),
        (b"<html>Please sign in</html>", 0, "not a zip archive"),
        (b"", 0, "not a zip archive"),
        (toy_archive()[:500], 100, "broke off"),
        (toy_archive()[:500], 0, "damaged"),
        (zipped({"fr_gsd-ud-train.conllu": toy_conllu(20)}), 0, "not that treebank"),
        (bytes(300_000), 0, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_gives_one_line_and_leaves_nothing(
    answer, missing, cause, treebank_server, left_behind, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 200_000)
    treebank_server.answers[GSD], treebank_server.missing_bytes = answer, missing
    with pytest.raises(WorkbenchError, match=f"^cannot download UD German GSD .*{cause}.*$"):
        workbench.add_language("de")
    assert not left_behind()


def test_a_server_that_stalls_or_is_not_there_is_given_up(treebank_server, monkeypatch):
    treebank_server.answers[GSD], treebank_server.missing_bytes = b"PK", 100
    treebank_server.stalls = True
    with monkeypatch.context() as patch, pytest.raises(WorkbenchError, match="too slow"):
        patch.setattr(download, "PATIENCE_SECONDS", 0.5)
        workbench.add_language("de")
    with socket.socket() as closed, pytest.raises(WorkbenchError, match="cannot be reached"):
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(download.ADDRESS_SETTING, f"http://127.0.0.1:{closed.getsockname()[1]}")
        workbench.add_language("de")


def test_the_setting_is_blamed_only_if_it_is_no_address(treebank_server, monkeypatch):
    treebank_server.answers |= {GSD: "/moved", "/moved": "http://["}
    with pytest.raises(WorkbenchError, match="made no sense"):
        workbench.add_language("de")
    monkeypatch.setenv(download.ADDRESS_SETTING, "treebanks")
    with pytest.raises(WorkbenchError, match="correct the setting"):
        workbench.add_language("de")


@pytest.mark.parametrize("step", ["Reading de_gsd", "Learning tags", "Storing"])
def test_a_stop_at_any_step_leaves_the_earlier_model(
    step, treebank_server, add_toy_language, left_behind
):
    add_toy_language()
    treebank_server.answers[GSD], before = toy_archive(), (left_behind(), base_model("de"))
    steps = add_language("de", treebank_named("de"))
    next(record for record in steps if record.label.startswith(step))
    assert (left_behind(), base_model("de")) == before  # as it would be if it were killed now
    steps.close()
    assert (left_behind(), base_model("de")) == before


def test_a_treebank_without_lemmas_or_text_is_not_scored_on_them(tmp_path):
    bare = re.sub(r"(?m)^(\d+\t[^\t]+)\t[^\t]+", r"\1\t_", re.sub("# .*\n", "", toy_conllu(30)))
    (tmp_path / "bare.conllu").write_text(bare, "utf-8")
    added = workbench.add_language("qaa", tmp_path / "bare.conllu")
    assert "las" in added["scores"] and not {"lemmas", "raw_las"} & added["scores"].keys()
    assert "no lemmas" in " ".join(added["remarks"])
    [parse] = workbench.load(language="qaa").parse("se bafoa gevibed .", trees=True)
    assert parse.relations == ("det", "nsubj", "root", "punct")


def test_what_cannot_be_added_or_removed_is_refused_before_any_download(
    treebank_server, add_toy_language
):
    add_toy_language()
    refused = {
        "comes with the program; to use another": lambda: workbench.add_language("en"),
        "no treebank of Zulu": lambda: workbench.add_language("zu"),
        "cannot read it": lambda: workbench.add_language("de", "GSD"),
        "comes with the program, and stays": lambda: workbench.remove_language("en-GB"),
        "uses that of de": lambda: workbench.remove_language("de-AT"),
        "French has not been added": lambda: workbench.remove_language("fr"),
        "languages add fr": lambda: workbench.load(language="fr"),
        "not of French": lambda: workbench.load(base_model("de").path, language="fr"),
    }
    for message, call in refused.items():
        with pytest.raises(WorkbenchError, match=message):
            call()
    assert not treebank_server.asked


def test_a_damaged_model_is_listed_as_such_and_can_be_removed(add_toy_language):
    add_toy_language()
    base_model("de").path.write_bytes(b"half")
    assert "damaged" in workbench.list_languages()[0]["error"]
    with pytest.raises(WorkbenchError, match="add the language again"):
        workbench.load(language="de")
    workbench.remove_language("de")
    assert base_model("de") is None
