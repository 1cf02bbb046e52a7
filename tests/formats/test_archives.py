"""Archives are read as their contents would be. They and XML are refused past their limits."""

import bz2
import gzip
import io
import lzma
import tarfile

import pytest

from tests.formats.files import word, zipped
from workbench.core.errors import WorkbenchError
from workbench.formats import limits, read_sentences

FILES = {"news/a.txt": b"Two.", "fiction/old/a.txt": b"One.", "news/.hidden": b"No."}


def tarred(members):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"), [("c.zip", zipped), ("c.tgz", lambda files: gzip.compress(tarred(files)))]
)
def test_an_archive_is_read_as_its_folder_is(saved, tmp_path, name, pack):
    for path, content in FILES.items():
        (tmp_path / "c" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "c" / path).write_bytes(content)
    read = saved(name, pack({f"c/{n}": c for n, c in FILES.items()} | {"__MACOSX/c/._a": b"x"}))
    assert read.sentences == read_sentences(tmp_path / "c")
    assert [each.document for each in read.sentences] == ["c/fiction/old/a", "c/news/a"]
    assert (read.field("folder"), read.field("folder_2")) == (["old", "news"], ["fiction", "c"])


@pytest.mark.parametrize(
    ("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)]
)
def test_a_compressed_file_has_the_format_of_its_inner_name(saved, suffix, pack):
    [sentence] = saved(f"a.md.{suffix}", pack(b"It *runs*.")).sentences
    assert (sentence.text, sentence.document) == ("It runs.", "a")


def test_members_of_any_format_and_any_name(saved, tmp_path):
    members = {
        "../../a.docx": word("<w:p><w:r><w:t>One.</w:t></w:r></w:p>"),
        "/b.zip": zipped({"b.txt.gz": gzip.compress(b"Two.")}),
        "c.png": b"\x89PNG",
        "d.pdf": b"%PDF-",
    }
    read = saved("all.zip", zipped(members))
    assert (read.texts, len(read.problems)) == (["One.", "Two."], 2)
    assert [path.name for path in tmp_path.rglob("*")] == ["all.zip"]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"a.txt": "It runs."})


def test_archives_past_a_limit(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 2**20)
    monkeypatch.setattr(limits, "MAX_MEMBERS", 10)
    bomb = b"Oil drips.\n" * 200_000
    assert saved("a.zip", nested(limits.MAX_ARCHIVE_DEPTH)).texts == ["It runs."]
    for content, cause in [
        (nested(limits.MAX_ARCHIVE_DEPTH + 1), "nesting of archives is over"),
        (zipped({"a.txt": bomb}), "unpacked, it is over the limit of 1 MB"),
        (gzip.compress(bomb), "unpacked, it is over"),
        (zipped({"a.gz": gzip.compress(bomb)}), "unpacked, it is over"),
        (zipped({f"{n}.txt": "" for n in range(11)}), "members is over the limit of 10"),
        (tarred({f"{n}.txt": b"" for n in range(11)}), "members is over"),
        (zipped({"a.txt": "It runs."})[:-30], "damaged"),
        (gzip.compress(b"It runs.")[:-5], "damaged"),
        (zipped({}), "holds no files"),
    ]:
        with pytest.raises(WorkbenchError, match=cause):
            saved("a.zip", content)


def test_xml_past_a_limit_or_with_an_outside_entity(saved, tmp_path):
    (tmp_path / "outside").write_text("Outside.")
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for text, cause in [
        (f'<!DOCTYPE p [<!ENTITY e SYSTEM "{(tmp_path / "outside").as_uri()}">]><p>&e;</p>', "'e'"),
        (f'<!DOCTYPE p [<!ENTITY e0 "ha">{growing}]><p>&e9;</p>', "entities expand past"),
        ("<p>" * 220 + "x" + "</p>" * 220, "nest deeper than the limit of 200"),
        ("<p>" * 5_000 + "x" + "</p>" * 5_000, "nest deeper"),
        ("<p>" + "<a/>" * limits.MAX_MARKUP_NODES + "</p>", "elements and attributes is over"),
        ("<p>\n<s>It runs.</p>", "line 2: not readable XML"),
    ]:
        with pytest.raises(WorkbenchError, match=cause):
            saved("a.xml", text)
    inside = '<!DOCTYPE p SYSTEM "absent.dtd" [<!ENTITY e "It">]><p>&e; runs.</p>'
    assert saved("a.xml", inside).texts == ["It runs."]
    with pytest.raises(WorkbenchError, match="nest deeper"):
        saved("a.html", "<div>" * 5_000 + "It runs.")
