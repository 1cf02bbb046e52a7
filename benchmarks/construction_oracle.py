"""The shelf's English constructions, read from a CoNLL-U file by plain loops.

It shares no code with the workbench. Each function yields, for one head word, the named words of
its hits and, for an alternation, the choice that was made.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(eq=False)
class Word:
    place: int
    form: str
    lemma: str
    upos: str
    features: dict[str, str]
    relation: str
    sentence: list["Word"] = field(repr=False)
    governor: "Word | None" = None

    @property
    def base(self) -> str:
        return self.relation.split(":")[0]

    @property
    def children(self) -> list["Word"]:
        return [word for word in self.sentence if word.governor is self]

    @property
    def is_relative(self) -> bool:
        return "Rel" in self.features.get("PronType", "")

    def having(self, *relations: str) -> list["Word"]:
        return [child for child in self.children if child.relation in relations]

    def having_any_subtype(self, *relations: str) -> list["Word"]:
        return [child for child in self.children if child.base in relations]


Found = Iterator[tuple[dict[str, Word], bool | None]]
DATIVE_VERBS = re.findall(
    r"\w+",
    """give hand lend loan pass pay repay refund rent lease sell serve feed offer owe promise grant
    award assign allocate allot issue leave deny bring send mail email post ship forward fax text
    throw toss tell show teach read write""",
)


def trees(path: Path) -> Iterator[list[Word]]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        words: list[Word] = []
        for place, row in enumerate(rows):
            features = dict(pair.split("=") for pair in row[5].split("|") if pair != "_")
            words.append(Word(place, row[1], row[2], row[3], features, row[7], words))
        for word, row in zip(words, rows, strict=True):
            word.governor = words[int(row[6]) - 1] if row[6] != "0" else None
        yield words


def head_if(test: Callable[[Word], object]) -> Callable[[Word], Found]:
    return lambda word: iter([({"V": word}, None)] if test(word) else [])


def is_passive(verb: Word) -> bool:
    return verb.features.get("VerbForm") == "Part" and bool(verb.having("aux:pass"))


def passive_with_agent(verb: Word) -> Found:
    if is_passive(verb) and (agents := verb.having("obl:agent")):
        yield {"V": verb, "A": agents[0]}, None


def voice(verb: Word) -> Found:
    patients = verb.having("obj", "nsubj:pass")
    if verb.upos == "VERB" and patients and verb.having_any_subtype("nsubj"):
        yield {"V": verb, "P": patients[0]}, bool(verb.having("nsubj:pass"))


def relative_if(test: Callable[[Word], object]) -> Callable[[Word], Found]:
    def find(verb: Word) -> Found:
        if verb.governor and verb.relation == "acl:relcl" and test(verb):
            yield {"N": verb.governor, "V": verb}, None

    return find


def roles_of_relative_words(verb: Word) -> set[str]:
    return {child.base for child in verb.children if child.is_relative}


def has_subject_gap(verb: Word) -> bool:
    is_infinitive = any(m.upos == "PART" and m.place < verb.place for m in verb.having("mark"))
    subjects = verb.having_any_subtype("nsubj", "csubj", "expl")
    elsewhere = roles_of_relative_words(verb) & {"obj", "iobj", "obl", "advmod"}
    return all(s.is_relative for s in subjects) and not (
        elsewhere or verb.is_relative or is_infinitive
    )


def has_object_gap(verb: Word) -> bool:
    if verb.upos != "VERB" or all(subject.is_relative for subject in verb.having("nsubj")):
        return False
    if roles_of_relative_words(verb) & {"nsubj", "iobj", "obl", "advmod"}:
        return False
    if verb.governor.lemma in ("time", "day", "year", "moment", "way", "reason"):
        return False
    if has_possessor_gap(verb) or any(word.upos == "ADP" for word in verb.having("obl")):
        return False
    return all(word.is_relative for word in verb.having("obj", "ccomp"))


def has_oblique_gap(verb: Word) -> bool:
    return any(w.is_relative or w.upos == "ADP" for w in verb.having_any_subtype("obl", "advmod"))


def has_possessor_gap(verb: Word) -> bool:
    return any(roles_of_relative_words(child) & {"nmod", "det"} for child in verb.children)


def complement(head: Word) -> Found:
    if head.base == "ccomp":
        yield {"V": head.governor, "C": head}, None


def that_clause(head: Word) -> Found:
    subjects, verb = head.having("nsubj", "nsubj:pass", "nsubj:outer", "expl"), head.governor
    if head.relation != "ccomp" or not subjects or verb.upos not in ("VERB", "ADJ"):
        return
    subject = subjects[0]
    if not verb.place < subject.place < head.place:
        return
    for word in head.children:
        is_other_conjunction = word.relation == "mark" and word.lemma != "that"
        is_auxiliary = word.relation in ("aux", "aux:pass", "cop")
        if word.place < subject.place and (is_other_conjunction or is_auxiliary):
            return
    early = head.sentence[verb.place + 1 : subject.place + 1]
    if any(word.features.get("PronType") == "Int" for word in early):
        return
    if any(word.form in ('"', "“", ":") for word in head.sentence[verb.place : subject.place]):
        return
    has_that = any(mark.lemma == "that" for mark in head.having("mark"))
    yield {"V": verb, "C": head, "S": subject}, has_that


def pronoun_object(verb: Word) -> Found:
    pronouns = [word for word in verb.having("obj") if word.upos == "PRON"]
    if verb.upos == "VERB" and pronouns:
        yield {"V": verb, "O": pronouns[0]}, None


def double_object(verb: Word) -> Found:
    if (recipients := verb.having("iobj")) and (themes := verb.having("obj")):
        yield {"V": verb, "R": recipients[0], "T": themes[0]}, None


def dative(verb: Word) -> Found:
    """Written as a linguist would put it: an indirect object, or else a phrase with "to"."""
    later = [word for word in verb.children if word.place > verb.place]
    themes = [word for word in later if word.relation == "obj"]
    if verb.upos != "VERB" or verb.lemma not in DATIVE_VERBS or not themes:
        return
    indirect = verb.having("iobj")
    with_to = [
        word
        for word in later
        if word.relation == "obl" and {case.lemma for case in word.having("case")} == {"to"}
    ]
    if len(indirect) == 1 and indirect[0] in later:
        yield {"V": verb, "T": themes[0], "R": indirect[0]}, False
    elif with_to and not indirect:
        yield {"V": verb, "T": themes[0], "R": with_to[0]}, True


def is_question(head: Word) -> bool:
    return any("?" in mark.form for mark in head.having("punct"))


def has_question_word(head: Word) -> bool:
    return any("Int" in w.features.get("PronType", "") for w in head.sentence[: head.place + 1])


def negation(head: Word) -> Found:
    helpers = head.having_any_subtype("advmod", "aux", "cop")
    if negators := [word for word in helpers if word.features.get("Polarity") == "Neg"]:
        yield {"V": head, "N": negators[0]}, None


def transitive_order(verb: Word) -> Found:
    subjects, objects = verb.having("nsubj"), verb.having("obj")
    if verb.upos == "VERB" and subjects and objects:
        yield {"V": verb, "S": subjects[0], "O": objects[0]}, objects[0].place < verb.place


def subject_order(verb: Word) -> Found:
    if verb.upos == "VERB" and (subjects := verb.having("nsubj", "nsubj:pass")):
        yield {"V": verb, "S": subjects[0]}, verb.place < subjects[0].place


def variant(alternation: Callable[[Word], Found], wanted: bool) -> Callable[[Word], Found]:
    return lambda word: ((words, None) for words, chosen in alternation(word) if chosen == wanted)


SCRIPTS = {
    "Passive clauses": head_if(is_passive),
    "Passives with an agent": passive_with_agent,
    "Passives without an agent": head_if(lambda v: is_passive(v) and not v.having("obl:agent")),
    "Verb forms in the passive": head_if(lambda v: v.features.get("Voice") == "Pass"),
    "Active or passive?": voice,
    "All relative clauses": relative_if(bool),
    "The gap is the subject": relative_if(has_subject_gap),
    "The gap is the object": relative_if(has_object_gap),
    "The gap is an oblique": relative_if(has_oblique_gap),
    "The gap is a possessor": relative_if(has_possessor_gap),
    "All complement clauses": complement,
    "Complements with “that”": variant(that_clause, True),
    "Complements without “that”": variant(that_clause, False),
    "“That” or nothing?": that_clause,
    "Which verbs take pronouns as objects?": pronoun_object,
    "Double objects": double_object,
    "Datives with “to”": variant(dative, True),
    "Double object or “to”?": dative,
    "Questions": head_if(is_question),
    "Wh-questions": head_if(lambda v: is_question(v) and has_question_word(v)),
    "Yes/no questions": head_if(lambda v: is_question(v) and not has_question_word(v)),
    "Negation by a word": negation,
    "Order of subject, verb and object": transitive_order,
    "Subject before or after the verb?": subject_order,
}


def scripted_hits(sentences: list[list[Word]], title: str) -> list[tuple]:
    """For each hit: its sentence's number, its names with their words' places, and the choice."""
    return [
        (number, tuple(sorted((name, word.place) for name, word in words.items())), chosen)
        for number, sentence in enumerate(sentences)
        for head in sentence
        for words, chosen in SCRIPTS[title](head)
    ]
