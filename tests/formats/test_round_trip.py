"""What the program writes, it reads back whole, in every format that is both written and read."""

import itertools
import random

import pytest

from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT, UD_COLUMNS, Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.tagset import Tag, Tagset
from workbench.corpus.tokens import Token, from_tokens
from workbench.formats import read_sentences
from workbench.formats.registry import FORMATS, writers
from workbench.formats.writing import save, write_sentences
from workbench.languages import get_language

WORDS = (
    *r"""the The dog Yes can not do n't 's . . ? , ... " ' "1,000" "Stop," "a""b" 1,000 1. 12 (a)
    a/b and/or /_ x/NN. _ a_b a|b # #x \ \[ [ ] { } [:x :x ]: <s> </s> <p>a a<p>b "<a>" ===== =1 '=
    -LRB- *x* $. U.S. etc. @x &SUBJECT l'eau well-known é 学校 ``` --> text word""".split(),  # noqa: SIM905
    *("New York", "1 000", '" x'),
)
TAGS = r"""N n V a/b N. / _ . , =x a|b a,b %20 #1 <n> &x "q" [x] S\NP é -LRB-""".split()  # noqa: SIM905
LABELS = ("place", "relative clause", "a:b%20", "主题", "=+", "a\\b", "Place", "1", "_", "a;b")
NAMES = (
    *"""genre speaker Speaker text Text sentence kind kind:x subject head words tags word pos id
    text_en translation gloss =k a=b a%3Db '=k -1 #x meta::x field::x a::b a,b a;b a|b "q" doc_id
    file sent_id newdoc checked spans global.columns 主题 7 gamma""".split(),  # noqa: SIM905
    *("my note", "newdoc id", "a long name " * 9 + "indeed"),
)
VALUES = (
    *("news", "=1", "'=1", "'", 'a, "b" = c', "# x", "007", "_", "a\\", "<b>x</b>", "é", "a;b|c"),
    *("hypertag-1", "It is prose, and long.", "00:00:01,000 --> 00:00:02,000", "[:x a]", "a/b.txt"),
)
TAGSET = Tagset("awkward", tuple(map(Tag, TAGS)))

PARTS = {
    "words": lambda s, a: s.words,
    "tags": lambda s, a: a.tags if a else (None,) * len(s.words),
    "subject": lambda s, a: (a.kind, a.subject, a.head) if a else (Kind.TAGS_ONLY, None, None),
    "spans": lambda s, a: a and (set(a.spans), a.checked),
    "fields": lambda s, a: (s.document, s.metadata, s.document_metadata),
    "lemmas": lambda s, a: s.lemmas,
    "tree": lambda s, a: [getattr(s.annotation, name, None) for name in UD_COLUMNS[1:]],
    "text": lambda s, a: (s.written, s.multiword_tokens),
}
# A format that is not named here must keep every part.
NOT_WRITTEN = {
    "brackets": {"lemmas", "tree", "text"},
    "csv": {"tree"},
    "cg3": {"spans", "fields", "lemmas", "tree", "text"},
    "tagged": {"subject", "spans", "fields", "lemmas", "tree", "text"},
}


def some_fields(rng):
    return {name: rng.choice(VALUES) for name in rng.sample(NAMES, rng.choice([0, 0, 1, 3]))}


def some_annotation(rng, length):
    """Its spans may nest, cross and coincide."""
    names = [*itertools.product(("subject", "object"), (0, 1)), *((n, None) for n in LABELS)]
    spans = []
    for label, clause in dict.fromkeys(
        rng.sample(names, rng.choice([0, 0, 4])) + rng.choice([[], names[:1]])
    ):
        first, head, last = sorted(rng.randrange(length) for _ in range(3))
        has_head = (label == "subject" and first == last) or rng.random() < 0.7
        spans.append(LabelledSpan(label, (first, last + 1), head if has_head else None, clause))
    if any(span.is_main_subject for span in spans):
        kind = rng.choice([Kind.DECLARATIVE, Kind.QUESTION, Kind.INVERTED, Kind.OUT_OF_SCOPE])
    else:
        kind = rng.choice([Kind.NO_SUBJECT, Kind.OUT_OF_SCOPE, Kind.TAGS_ONLY])
    tags = rng.choices(rng.choice([TAGS, TAGS[:3], [None, *TAGS[:4]], [None]]), k=length)
    checked = frozenset(rng.sample(("subject", "verb", *LABELS), rng.choice([0, 0, 2])))
    return Annotation(kind, tuple(tags), spans=tuple(spans), checked=checked)


def some_tree(rng, length):
    """Some of its governors are not known, and nor are some of its relations."""
    order, governors = rng.sample(range(length), length), [None] * length
    for place, word in enumerate(order):
        if rng.random() < 0.8:
            governors[word] = rng.choice(order[:place] or [ROOT])
    return {
        "upos": rng.choices(["NOUN", "X"], k=length),
        "xpos": rng.choices([None, "a/b", "=x"], k=length),
        "feats": rng.choices(["", "Case=Nom|Number[psor]=Sing"], k=length),
        "governors": governors,
        "relations": rng.choices(rng.choice([["obj", "a:b", None], [None]]), k=length),
    }


def some_corpus(rng):
    """In half of them the sentences are equally long, which makes a file look like columns."""
    documents = [(name, some_fields(rng)) for name in rng.sample(VALUES, 2)]
    lengths = rng.choice([range(1, 8), [rng.randint(1, 7)]])
    vocabulary = rng.choice([WORDS, WORDS, WORDS[:4]])
    for _ in range(rng.randint(1, 5)):
        words = tuple(rng.choices(vocabulary, k=(length := rng.choice(lengths))))
        tokens = [Token(word, (word,)) for word in words]
        if length > 1 and rng.random() < 0.1:
            tokens[:2] = [Token("du", words[:2])]
        split = from_tokens(tokens, " ".join(token.written for token in tokens))
        document, of_document = rng.choice(documents)
        yield Sentence(
            words,
            some_annotation(rng, length) if rng.random() < 0.8 else None,
            split.text,
            document,
            metadata=some_fields(rng),
            document_metadata=of_document,
            lemmas=words if rng.random() < 0.3 and "_" not in words else None,
            given_offsets=split.given_offsets,
            **(some_tree(rng, length) if rng.random() < 0.3 else {}),
        )


@pytest.mark.parametrize("format", [name for name in writers("corpus") if FORMATS[name].read])
def test_what_is_written_reads_back_whole(format, tmp_path):
    path = tmp_path / f"corpus{FORMATS[format].suffix}"
    parts = {name: PARTS[name] for name in PARTS if name not in NOT_WRITTEN.get(format, ())}

    def kept(corpus):
        marks = [a if (a := s.annotation) and a.has_marks else None for s in corpus]
        pairs = zip(corpus, marks, strict=True)
        return [{name: part(s, a) for name, part in parts.items()} for s, a in pairs]

    for seed in range(100):
        rng = random.Random(seed)
        corpus, language = list(some_corpus(rng)), get_language(rng.choice(["en", "fr", "zh"]))
        expected = kept(corpus)
        for _ in range(2):  # The second time, a sentence has the lines that it was read from.
            finish(save(path, write_sentences(format, corpus)))
            problems = []
            corpus = read_sentences(path, TAGSET, problems.append, language=language)
            assert (kept(corpus), problems) == (expected, []), (seed, path.read_text("utf-8"))
