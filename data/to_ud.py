"""The teacher's trees, which follow ClearNLP's conventions, as Universal Dependencies.

Where the two differ in ways that no short rule covers, as in names, numbers and punctuation, the
arc is left open. A model of the treebank alone, the student, fills those in.
"""

from dataclasses import dataclass
from typing import Any

from workbench.corpus.analysis import Analysis
from workbench.corpus.marks import Marks
from workbench.languages.english.word_list import word_set

_RELATIONS = {
    "ROOT": "root", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass",
    "dobj": "obj", "dative": "iobj", "relcl": "acl:relcl", "poss": "nmod:poss", "neg": "advmod",
    "prt": "compound:prt", "npadvmod": "obl:unmarked", "oprd": "xcomp", "acomp": "xcomp",
    "attr": "xcomp", "intj": "discourse", "predet": "det:predet", "preconj": "cc:preconj",
    "quantmod": "advmod", "nmod": "compound", "meta": "dep", "prep": "obl", "agent": "obl:agent",
    "pobj": "nmod", "pcomp": "advcl",
}  # fmt: skip
_OPEN = word_set("punct nummod appos compound dep parataxis")
"""The relations whose governors the student decides."""
_CLOSE_CALLS = word_set("obj iobj xcomp advcl advmod compound:prt obl:unmarked amod nsubj conj")
"""Those whose governors are the teacher's, but which the treebank often names otherwise."""
_NOMINALS = word_set("NOUN PROPN PRON NUM DET SYM")
_QUANTIFIERS = word_set("all another any both each either neither some")
_REPORTING = word_set(
    "acknowledge add admit advise agree announce answer argue ask assert assure begin believe call "
    "claim comment complain concede conclude confess confirm continue cry declare demand estimate "
    "exclaim explain feel find guess hiss insist joke know laugh mumble murmur mutter note observe "
    "point predict promise read realise realize reason recall reckon reflect remark remember "
    "repeat reply report respond reveal say scream shout show sigh snap state stress suggest "
    "suppose tell think urge warn whisper wonder write yell"
)


@dataclass(eq=False)
class Word:
    place: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    parent: int  # -1 for the root
    relation: str


class Tree:
    def __init__(self, record: dict[str, Any]) -> None:
        rows = zip(record["words"], record["tree"], strict=True)
        self.words = [Word(place, form, *row) for place, (form, row) in enumerate(rows)]
        for word in self.words:
            word.parent = -1 if word.relation == "ROOT" else word.parent

    @property
    def is_sure(self) -> bool:
        """Whether the teacher made one tree of it, with a name for each of the root's relations."""
        roots = [word for word in self.words if word.parent < 0]
        return len(roots) == 1 and not self._below(roots[0], "dep", "meta")

    def convert(self, student: Analysis) -> None:
        """Change the tree in place. The `student`'s own parse says which words make up a name."""
        steps = self._retag, self._preposition, self._coordination, self._small_clause
        for step in (*steps, self._parataxis, self._copula):
            for word in self.words:
                step(word)
        for arc in student.arcs:
            word, first = self.words[arc.word], self.words[arc.governor]
            if arc.relation == "flat" and (first.parent, first.relation) == (arc.word, "compound"):
                self._promote(first, word, "flat", self._below(word))
        for word, upos in zip(self.words, student.upos or (), strict=False):
            if (word.upos, upos) == ("PROPN", "ADJ"):  # as in “the Northern Rowing Club”
                word.upos, word.xpos, word.feats = "ADJ", "JJ", ""
        for word in self.words:
            word.relation = _RELATIONS.get(word.relation, word.relation)

    @property
    def marks(self) -> Marks:
        """What the student is to keep of the converted tree."""
        kept = [word for word in self.words if word.relation not in _OPEN]
        return Marks(
            governors={word.place: word.parent for word in kept},
            relations={w.place: w.relation for w in kept if w.relation not in _CLOSE_CALLS},
        )

    def as_conllu(self) -> str:
        rows = (
            (w.place + 1, w.form, w.lemma, w.upos, w.xpos, w.feats or "_", w.parent + 1, w.relation)
            for w in self.words
        )
        return "".join("\t".join(map(str, row)) + "\t_\t_\n" for row in rows) + "\n"

    def _below(self, word: Word, *relations: str) -> list[Word]:
        below = (other for other in self.words if other.parent == word.place)
        return [other for other in below if not relations or other.relation in relations]

    def _promote(self, child: Word, word: Word, relation: str, moved: list[Word]) -> None:
        """Put `child` in the place of its parent `word`, which becomes its `relation`."""
        for other in moved:
            other.parent = child.place
        child.parent, child.relation = word.parent, word.relation
        word.parent, word.relation = child.place, relation

    def _retag(self, word: Word) -> None:
        if word.xpos == "DT" and word.form.lower() in _QUANTIFIERS:
            word.upos = "DET"
        elif word.xpos == "TO" and word.relation == "aux":
            word.relation = "mark"
            if self.words[word.parent].relation == "relcl":
                self.words[word.parent].relation = "acl"
        elif word.xpos == "WRB":
            word.upos = "ADV"
        elif word.xpos == "IN" and (heads := self._below(word, "pobj", "pcomp")):
            word.upos = "SCONJ" if heads[0].xpos.startswith("VB") else "ADP"
        elif word.xpos == "VBN" and (word.relation == "acl" or self._below(word, "auxpass")):
            word.feats += "|Voice=Pass"
        elif word.xpos.startswith("VB") and word.lemma != "be":
            word.upos = "AUX" if word.relation.startswith("aux") else "VERB"

    def _preposition(self, word: Word) -> None:
        if not (objects := self._below(word, "pobj", "pcomp")):
            return
        is_clause = objects[0].upos in ("VERB", "AUX")
        if word.relation in ("prep", "dative"):
            of_noun = self.words[word.parent].upos in _NOMINALS
            word.relation = (("obl", "pobj"), ("advcl", "acl"))[is_clause][of_noun]
        self._promote(objects[0], word, "mark" if is_clause else "case", self._below(word))

    def _coordination(self, word: Word) -> None:
        """Conjuncts hang from the first, and a coordinator from the conjunct after it."""
        if word.relation == "conj":
            previous = self.words[word.parent]
            for link in self._below(previous, "cc"):
                if previous.place < link.place < word.place:
                    link.parent = word.place
            if previous.relation == "conj":
                word.parent = previous.parent

    def _small_clause(self, word: Word) -> None:
        """In “let it run” and “want it to run”, “it” is the first verb's object."""
        subjects, openers = self._below(word, "nsubj", "nsubjpass"), self._below(word, "mark")
        verbs = [word, *self._below(word, "aux", "auxpass")]
        is_finite = any(verb.xpos in ("VBD", "VBP", "VBZ", "MD") for verb in verbs)
        is_bare = word.relation == "ccomp" and all(opener.xpos == "TO" for opener in openers)
        if is_bare and subjects and not is_finite and word.parent < subjects[0].place:
            subjects[0].parent, subjects[0].relation, word.relation = word.parent, "dobj", "xcomp"

    def _parataxis(self, word: Word) -> None:
        """Of two clauses side by side the first is the main one, unless the second reports it."""
        earlier = [clause for clause in self._below(word, "ccomp") if clause.place < word.place]
        if earlier:
            between = {other.form for other in self.words[earlier[-1].place : word.place]}
            has_complement = len(self._below(word, "ccomp")) > len(earlier)
            quoted = not between.isdisjoint('"”’')
            if (word.lemma not in _REPORTING or has_complement or ";" in between) and not quoted:
                before = [w for w in self._below(word) if w.place < earlier[0].place]
                self._promote(earlier[0], word, "parataxis", before)

    def _copula(self, word: Word) -> None:
        if word.lemma != "be" or word.relation.startswith("aux"):
            return
        if self._below(word, "expl"):
            word.upos = "VERB"
            for subject in self._below(word, "attr"):
                subject.relation = "nsubj"
            return
        later = [w for w in self._below(word, "obl", "advmod") if w.place > word.place]
        if predicates := self._below(word, "attr", "acomp") or later:
            word.upos = "AUX"
            self._promote(predicates[-1], word, "cop", self._below(word))
