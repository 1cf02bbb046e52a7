"""Where models of trees go wrong, by the relation of the word that they misattach or mislabel."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.evaluation.scores import Answer
from workbench.evaluation.word_scores import universal_relation, word_verdicts


@dataclass(frozen=True, eq=False)
class RelationErrors:
    """One run's errors by a measure of words. Counts are means over its seeds."""

    words: Counter[str]  # by checked relation, less its subtype
    wrong: Counter[str]
    answers: dict[str, list[Answer]]  # those with a wrong word of that relation
    seeds: float

    @classmethod
    def of(cls, answers: Sequence[Answer], measure: str) -> "RelationErrors":
        words, wrong, behind = Counter[str](), Counter[str](), defaultdict[str, list[Answer]](list)
        for answer in answers:
            judged = list(_judged_relations(answer, measure))
            words.update(relation for relation, _ in judged)
            wrong.update(own := [relation for relation, is_right in judged if not is_right])
            for relation in dict.fromkeys(own):
                behind[relation].append(answer)
        return cls(words, wrong, behind, len(answers) / len({answer.key for answer in answers}))


def _judged_relations(answer: Answer, measure: str) -> Iterator[tuple[str, bool]]:
    if answer.analysis and (relations := answer.gold.relations):
        for word, is_right in word_verdicts(answer.gold, answer.analysis, measure).items():
            if relation := relations[word]:
                yield universal_relation(relation), is_right
