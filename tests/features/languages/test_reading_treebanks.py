import gzip
import io
import re
import tarfile

import pytest

from tests.toy_treebank import toy_conllu, toy_sentences
from tests.treebank_server import zipped
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.languages import reading
from workbench.features.languages.treebank_files import files_at
from workbench.languages import get_language
from workbench.languages.catalogue import catalogue, treebank_named, treebanks_of

PARTS = {"train-a-1": 1, "train-a-2": 2, "train-b": 3, "dev": 4, "test": 5}
FILES = {f"de_gsd-ud-{part}.conllu": toy_conllu(12, seed) for part, seed in PARTS.items()}
FILES |= {"README.md": "# GSD", "not-to-release/de_gsd-ud-train.conllu": toy_conllu(12, 6)}


def read(*paths):
    return finish(reading.read_treebank("it", files_at(paths), get_language("de")))


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def wordings(sentences):
    return sorted(sentence.words for sentence in sentences)


def toy_wordings(*seeds):
    return wordings(sentence for seed in seeds for sentence in toy_sentences(12, seed))


@pytest.mark.parametrize("form", ["folder", "wrapped folder", "zip", "flat zip", "tar.gz", "files"])
def test_a_treebank_is_the_same_however_it_is_packed(form, tmp_path):
    folder = written(tmp_path / "outer" / "UD_German-GSD", FILES)
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        archive.add(folder, folder.name)
    packed = {"zip": zipped(FILES), "flat zip": zipped(FILES, "")}
    packed["tar.gz"] = gzip.compress(tar.getvalue())
    paths = {"folder": [folder], "wrapped folder": [folder.parent]}
    paths["files"] = list(folder.glob("*.conllu"))
    data = read(*paths.get(form) or [written(tmp_path, {f"a.{form}": packed[form]}) / f"a.{form}"])
    assert wordings(data.training) == toy_wordings(1, 2, 3, 4)
    assert wordings(data.test) == toy_wordings(5)
    assert (data.sources, data.test_name, data.remarks) == (["de_gsd"], "its test file", [])


@pytest.mark.parametrize("count", [10, 11, 49, 120])
@pytest.mark.parametrize("name", ["de_pud-ud-test.conllu", "mine.conllu"])
def test_a_lone_file_has_a_part_held_out(name, count, tmp_path):
    data = read(written(tmp_path, {name: toy_conllu(count)}) / name)
    assert 0.05 * count <= len(data.test) <= 0.15 * count
    assert wordings(data.training + data.test) == wordings(toy_sentences(count))


def test_a_test_sentence_is_not_learned_from_though_the_train_file_has_it(tmp_path):
    files = {
        "train.conllu": toy_conllu(12, 1) + toy_conllu(12, 2),
        "test.conllu": toy_conllu(12, 2),
    }
    data = read(written(tmp_path, files))
    assert (wordings(data.training), wordings(data.test)) == (toy_wordings(1), toy_wordings(2))


def test_without_a_test_file_dev_is_scored_and_a_token_train_file_is_pooled(tmp_path):
    files = {"x-ud-train.conllu": toy_conllu(12, 1), "x-ud-dev.conllu": toy_conllu(12, 2)}
    assert wordings(read(written(tmp_path / "a", files)).test) == toy_wordings(2)
    files = {"x-ud-train.conllu": toy_conllu(5, 1), "x-ud-test.conllu": toy_conllu(95, 2)}
    data = read(written(tmp_path / "b", files))
    assert (len(data.training), len(data.test)) == (90, 10)


def test_a_large_treebank_is_sampled_from_all_its_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_WORDS", 3_000)
    files = {f"x-ud-train-{seed}.conllu": toy_conllu(400, seed) for seed in (1, 2)}
    folder = written(tmp_path, files | {"x-ud-test.conllu": toy_conllu(12, 5)})
    data = read(folder)
    assert 3_000 <= reading.count_words(data.training) < 3_210 and "sample" in data.remarks[0]
    places = {tuple(map(int, s.metadata["sent_id"].split("-"))) for s in data.training}
    assert len({(seed, number // 200) for seed, number in places}) == 4
    assert read(folder).training == data.training


def test_a_folder_of_several_treebanks_gives_that_of_the_language(tmp_path):
    files = {"de-train.conllu": toy_conllu(12, 1), "de-test.conllu": toy_conllu(12, 2)}
    data = read(written(tmp_path, files | {"fr-train.conllu": toy_conllu(12, 3)}))
    assert wordings(data.training) == toy_wordings(1) and "fr-train.conllu" in data.remarks[0]
    with pytest.raises(WorkbenchError, match="several treebanks"):
        read(written(tmp_path, {"de_hdt-ud-train.conllu": toy_conllu(12, 4)}))


def test_an_archive_of_several_folders_is_not_learned_from_its_first_alone(tmp_path):
    files = {f"{part}/de.conllu": toy_conllu(12, seed) for seed, part in enumerate(PARTS)}
    with pytest.raises(WorkbenchError, match="several folders, such as dev and test"):
        read(written(tmp_path, {"a.zip": zipped(files, "")}) / "a.zip")


def test_the_text_is_spelled_from_space_after_where_no_comment_gives_it(tmp_path):
    rows = [
        "1\tGeh\t_\tVERB\t_\t_\t0\troot\t_\t_",
        "2-3\tans\t_\t_\t_\t_\t_\t_\t_\t_",
        "2\tan\t_\tADP\t_\t_\t4\tcase\t_\t_",
        "3\tdas\t_\tDET\t_\t_\t4\tdet\t_\t_",
        "4\tMeer\t_\tNOUN\t_\t_\t1\tobl\t_\tSpaceAfter=No",
        "5\t!\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_",
    ]
    content = ("\n".join(rows) + "\n\n" + toy_conllu(12)).replace("\n", "\r\n").encode("utf-16")
    first = read(written(tmp_path, {"a.conllu": content})).training[0]
    assert (first.text, first.multiword_tokens) == ("Geh ans Meer!", (((1, 3), "ans"),))


def test_a_broken_sentence_is_left_out_and_named_by_its_line(tmp_path):
    good = toy_conllu(60)
    data = read(written(tmp_path, {"a.conllu": good + "1\tx\tx\tX\t_\t_\t7\troot\t_\t_\n"}))
    assert len(data.training + data.test) == 60
    assert f"line {len(good.splitlines()) + 1}:" in data.remarks[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (re.sub(r"(?m)^(\d+)\t[^\t]+", r"\1\t_", toy_conllu(20)), "without its words"),
        (re.sub(r"\t\d+\t\S+\t_\t_\n", "\t_\t_\t_\t_\n", toy_conllu(20)), "has 0 trees"),
        ("# generator = UDPipe 2\n" + toy_conllu(20), "are by UDPipe 2"),
        (toy_conllu(3), "has 3 trees"),
        (toy_conllu(1) * 20, "also among those to score on"),
        ("Just a story.\n", "no annotated sentence"),
        ("", "no annotated sentence"),
        (zipped({"not-to-release/a.conllu": toy_conllu(20)}), "no CoNLL-U file"),
        (zipped(FILES)[:900], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 40 else "file",
)
def test_what_is_no_treebank_is_refused_with_its_cause(content, cause, tmp_path):
    with pytest.raises(WorkbenchError, match=cause):
        read(written(tmp_path, {"a.conllu": content}) / "a.conllu")


def test_the_catalogue_offers_treebanks_with_text_in_the_variety_that_is_asked_for():
    assert len(catalogue()) == 283
    assert len({t.code for t in catalogue() if t.has_text and t.words >= 20_000}) == 72
    assert "BCCWJ" not in [treebank.name for treebank in treebanks_of("ja")]
    best = {"de-AT": "GSD", "zh": "GSDSimp", "zh-TW": "GSD", "nn": "Nynorsk", "se": "Giella"}
    assert {code: treebank_named(code).name for code in best} == best
    assert get_language("Classical Chinese").code == "lzh"
    assert treebank_named("de", "hdt").repository == "UD_German-HDT"
    with pytest.raises(WorkbenchError, match="it has GSD, HDT"):
        treebank_named("de", "EWT")


def test_a_published_treebank_may_name_the_parser_that_drafted_it(tmp_path):
    files = {"de_pud-ud-test.conllu": "# generator = UDPipe 2\n" + toy_conllu(20)}
    assert len(read(written(tmp_path, files)).training) == 18
