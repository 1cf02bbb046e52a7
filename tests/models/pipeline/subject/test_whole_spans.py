from dataclasses import replace

from workbench.corpus.marks import Marks
from workbench.models.linear.templates import SIZES
from workbench.models.pipeline.subject import whole_spans
from workbench.models.pipeline.subject.decoder import QUICK, shortlist


def test_the_features_of_a_path_say_what_their_names_say(english):
    text = "When it rains , the pump ( a spare ) and the fan have not been running , he said ."
    lattice = english.first.lattice
    batch = lattice._batcher.batch([text.split()], ())
    batch.fixed[0] = 4, 13, 5
    found = shortlist(lattice.net.path_weights, lattice._grammars, batch, QUICK)
    landmarks = lattice._grammars[0].landmarks
    [row] = whole_spans.describe_paths(batch.matrix, batch.bounds, found, landmarks).tolist()
    features = dict(zip(whole_spans.COLUMNS, row, strict=True))
    words = {"before": ",", "first": "the", "head": "pump", "last": "fan", "verb": "have"}
    words |= {"past_verb": "not", "full_verb": "running", "later_verb": "said", "final": "."}
    assert {name: lattice.net.terms[features[f"{name}.word"]] for name in words} == words
    counts = {"opening.verbs": 0, "opening.commas": 1, "subject.unpaired": 0, "tail.joined": 1}
    counts |= {"rest.verbs": 1, "gap.length": 0, "subject.length": SIZES.index(9)}
    assert {name: features[name] for name in counts} == counts


def test_whole_span_weights_are_part_of_gamma_and_can_change_the_winner(english, small_corpus):
    lattice = english.first.lattice
    layers = {name: layer for name, layer in lattice.net.layers.items() if name != "span"}
    lattice_alone = replace(lattice, net=replace(lattice.net, layers=layers))
    words = [sentence.words for sentence in small_corpus]
    pairs = zip(lattice.parse(words), lattice_alone.parse(words), strict=True)
    parse = next(a for a, b in pairs if a.subject != b.subject and a.subject and a.kind.in_scope)
    [plain] = lattice_alone.ranked(parse.words, Marks(*parse.subject, parse.head), 1)
    whole = sum(
        part.value for part in lattice.parts(parse) if part.name.startswith("whole parse: ")
    )
    assert abs(parse.gamma - plain.gamma - whole) < 1e-3 < abs(whole)
