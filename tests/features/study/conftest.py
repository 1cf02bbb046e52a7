import re

import pytest

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.features.study.hits import search
from workbench.features.study.indexer import Indexer
from workbench.models.parse import Parse
from workbench.store.project import Project

LABELS = {"S": "subject", "V": "verb", "O": "object", "R": "relative clause"}
NESTED = {
    "manual": [
        "When/SUB [S1 the/DET pump/NOUN* ] [V1 loses/VERB* ] [O1 its/DET prime/NOUN* ] ,/COMMA "
        "[S0 the/DET valve/NOUN* [R [S2 that/REL* ] [V2 feeds/VERB* ] [O2 it/PRON* ] ] ] "
        "[V0 shuts/VERB* ] ./STOP",
        "[S0 The/DET big/ADJ red/ADJ pumps/NOUN* ] do/AUX n't/ADV [V0 leak/VERB* ] ./STOP",
        "[V0 Check/VERB* ] [O0 the/DET seal/NOUN* (/OTHER A/NOUN ] )/OTHER ./STOP",
    ],
    "letter": [
        "[S0 We/PRON* ] [V0 think/VERB* ] [S1 they/PRON* ] [V1 left/VERB* ] ./STOP",
        "[S0 [S1 Who/REL* ] [V1 wins/VERB* ] ] [V0 matters/VERB* ] to/PREP Zoë/NOUN ./STOP",
    ],
}


def marked(text, checked=CLAUSE_LABELS, **fields):
    """`[S0` opens the subject of clause 0, `]` closes a span, and `*` follows its head."""
    words, tags, spans, opened = [], [], [], []
    for token in text.split():
        if found := re.fullmatch(r"\[([A-Z])(\d?)", token):
            opened.append([LABELS[found[1]], len(words), None, int(found[2]) if found[2] else None])
        elif token == "]":
            label, first, head, clause = opened.pop()
            head = len(words) - 1 if head is None and clause is not None else head
            spans.append(LabelledSpan(label, (first, len(words)), head, clause))
        else:
            if token.endswith("*"):
                opened[-1][2] = len(words)
            word, _, tag = token.rstrip("*").rpartition("/")
            words.append(word)
            tags.append(tag)
    kind = Kind.DECLARATIVE if any(s.is_main_subject for s in spans) else Kind.NO_SUBJECT
    annotation = Annotation(kind, tuple(tags), spans=tuple(spans), checked=frozenset(checked))
    return Sentence(tuple(words), annotation, **fields)


class Corpus:
    """A project, and an indexer that follows it."""

    marked = staticmethod(marked)

    def __init__(self, project):
        self.project, self.indexer = project, Indexer(project)
        project.history.listeners.append(self.indexer.note)

    @property
    def index(self):
        return finish(self.indexer.index())

    def add(self, *sentences):
        return list(finish(self.project.sentences.add(sentences)))

    def parse(self, sentences, model="toy"):
        """Store these sentences' annotations, by id, as a model's parses."""
        parses = [
            (n, Parse(a.kind, a.tags, a.tags, a.spans, s.words, 0.0, 0.5))
            for n, s in sentences.items()
            for a in [s.annotation]
        ]
        return finish(self.project.parses.add(model, {}, parses))

    def search(self, query, subcorpus=None):
        return finish(search(self.index, query, subcorpus))

    def found(self, query, subcorpus=None):
        return self.texts(self.search(query, subcorpus))

    @staticmethod
    def texts(hits):
        forms, words = hits.index.vocabulary.forms, hits.index.words
        stretches = zip(hits.starts, hits.ends, strict=True)
        return [" ".join(forms[word] for word in words[a:b]) for a, b in stretches]


@pytest.fixture
def make_corpus(tmp_path):
    projects = []

    def make(*sentences, **options):
        projects.append(Project.create(tmp_path / f"{len(projects)}.hypertag", **options))
        corpus = Corpus(projects[-1])
        corpus.add(*sentences)
        return corpus

    make.marked = marked
    yield make
    for project in projects:
        project.close()


@pytest.fixture
def nested():
    genres = {"manual": "technical", "letter": "personal"}
    return [
        marked(text, LABELS.values(), document=name, document_metadata={"genre": genres[name]})
        for name, texts in NESTED.items()
        for text in texts
    ]


@pytest.fixture
def corpus(make_corpus, nested):
    return make_corpus(*nested)
