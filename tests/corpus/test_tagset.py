import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.retagging import from_english, retag
from workbench.corpus.tagset import Tag, Tagset, UdMapping, default_tagset


def test_the_english_tagset_survives_its_own_file():
    english = default_tagset()
    assert len(english.names) == 19
    assert Tagset.from_toml(english.to_toml()) == english


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = ", "not valid TOML"),
        ('name = "x"', "lacks the entry 'tags'"),
        ('name = "x"\ntags = [{name = "A"}, {name = "A"}]', "defined twice"),
        ('name = "x"\ntags = [{name = "["}]', "cannot be the name"),
        ('name = "x"\ntags = [{name = 7}]', "malformed"),
        ('name = "x"\ntags = [{name = "A", key = 7}]', "malformed"),
        ('name = "x"\ntags = [{name = "A", fine = "AB"}]', "malformed"),
        ('name = "x"\ntags = [{name = "A"}]\nclasses = {verb = ["B"]}', "names B"),
    ],
)
def test_a_bad_tagset_names_its_fault(text, cause):
    with pytest.raises(WorkbenchError, match=cause):
        Tagset.from_toml(text)


def test_a_tagset_remembers_its_way_from_the_english_one():
    renamed = retag(default_tagset(), "COMMA", "PAUSE").tagset
    merged = retag(renamed, "PAUSE", "STOP").tagset
    assert (from_english(renamed)["COMMA"], from_english(merged)["COMMA"]) == ("PAUSE", "STOP")


def test_a_tags_inflection_and_upos_come_from_its_mappings_and_not_from_its_name():
    tags = Tag("N", fine=("agent", "place", "N-ACC")), Tag("VERB")
    rows = [("agent", "Erg"), ("place", "Loc"), ("place", "Ill")]
    ud = tuple(UdMapping(tag, ("NOUN",), (f"Case={case}",)) for tag, case in rows)
    tagset = Tagset("own", tags, ud=ud)
    assert [*map(tagset.inflection, tagset.fine_names)] == ["Case=Erg", "Case=other", "", ""]
    assert [tagset.upos_of(tag, "x") for tag in tagset.names] == ["NOUN", "VERB"]
    english = default_tagset()
    assert [*map(english.inflection, ["VERB-SG", "DET"])] == ["Number=Sing", ""]
    assert [english.upos_of("SUB", word) for word in ("when", "if")] == ["ADV", "SCONJ"]
