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


def describe_corpus(replication: Replication) -> Exhibits:
    whole, kinds = replication.whole, (Tuples.PAIRS, Tuples.TRIPLES)
    return [
        sentences.corpus_table(whole.training_set.sentences, replication.data.lexicon),
        strings.splits_table(replication),
        *(strings.tuples_table(replication, tuples) for tuples in kinds),
        strings.totals_table(whole),
        sentences.lengths_figure(whole.training_set.sentences),
        *(strings.rank_figure(whole, tuples) for tuples in kinds),
        strings.growth_figure(whole),
        sentences.entropy_table(whole.training_set.sentences),
    ]


def train_nets(replication: Replication) -> Steps[Exhibits]:
    fitted = yield from learning.fit_nets(replication)
    tested = yield from generalisation.score_nets(replication)
    first = replication.divisions[0].train
    return [
        claims_table(replication, tested, fitted),
        *(
            generalisation.results_table(replication, f"Table {number}. {net}", [net], tested)
            for number, net in enumerate(generalisation.SINGLE_LAYER, 6)
        ),
        generalisation.ratio_table(replication, tested),
        learning.times_table(replication, fitted),
        generalisation.results_table(replication, "The MLP", generalisation.MLPS, tested),
        learning.weights_figure(8, "Hodyne", first, fitted),
        learning.weights_figure(9, "Perceptron", first, fitted),
        learning.update_figure(),
    ]
