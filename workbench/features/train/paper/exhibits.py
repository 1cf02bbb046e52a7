"""All of the paper's tables and figures: those that describe a corpus, and those that train."""

from workbench.core.steps import Steps
from workbench.features.train.paper import corpus_statistics as sentences
from workbench.features.train.paper import generalisation, learning
from workbench.features.train.paper import string_statistics as strings
from workbench.features.train.paper.claims import claims_table
from workbench.features.train.paper.replication import Replication
from workbench.models.settings import Tuples
from workbench.reporting.figures import Figure, Table

Exhibits = list[Table | Figure]


def describe_corpus(study: Replication) -> Exhibits:
    whole, kinds = study.whole, (Tuples.PAIRS, Tuples.TRIPLES)
    return [
        sentences.corpus_table(whole.lesson.sentences, study.data.lexicon),
        strings.splits_table(study),
        *(strings.tuples_table(study, tuples) for tuples in kinds),
        strings.totals_table(whole),
        sentences.lengths_figure(whole.lesson.sentences),
        *(strings.rank_figure(whole, tuples) for tuples in kinds),
        strings.growth_figure(whole),
        sentences.entropy_table(whole.lesson.sentences),
    ]


def train_nets(study: Replication) -> Steps[Exhibits]:
    fitted = yield from learning.fit_nets(study)
    tested = yield from generalisation.score_nets(study)
    first = study.divisions[0].train
    return [
        claims_table(study, tested, fitted),
        *(
            generalisation.results_table(study, f"Table {number}. {net}", [net], tested)
            for number, net in enumerate(generalisation.SINGLE_LAYER, 6)
        ),
        generalisation.ratio_table(study, tested),
        learning.times_table(study, fitted),
        generalisation.results_table(study, "The MLP", generalisation.MLPS, tested),
        learning.weights_figure(8, "Hodyne", first, fitted),
        learning.weights_figure(9, "Perceptron", first, fitted),
        learning.update_figure(),
    ]
