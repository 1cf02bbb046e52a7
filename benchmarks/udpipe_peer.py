"""UDPipe 1, trained on each language's small treebank, as a peer for the parser.

Its tagger and parser have their default settings, and it is given the treebank's tokens.
Training takes minutes, so its parses and its time are kept in the user's cache folder.
"""

import hashlib
import json
import sys
import time
from pathlib import Path
from typing import NamedTuple

import platformdirs
from ufal import udpipe

from benchmarks.common import language_path

CACHE = platformdirs.user_cache_path("hypertag-benchmarks") / "udpipe"


class PeerRun(NamedTuple):
    parses: Path
    training_seconds: float


def kept_run(code: str) -> PeerRun:
    """The scoring file as UDPipe parses it, in CoNLL-U, and the CPU time of its training."""
    training, scoring = language_path(code, "train"), language_path(code, "score")
    digest = hashlib.sha256(training.read_bytes() + scoring.read_bytes()).hexdigest()
    parses, record = CACHE / f"{code}.conllu", CACHE / f"{code}.json"
    if not record.is_file() or json.loads(record.read_text())["files"] != digest:
        CACHE.mkdir(parents=True, exist_ok=True)
        model = CACHE / f"{code}.udpipe"
        seconds = train(training, model)
        parses.write_text(parse(scoring, model), encoding="utf-8")
        record.write_text(json.dumps({"files": digest, "training_seconds": seconds}))
    return PeerRun(parses, json.loads(record.read_text())["training_seconds"])


def read(path: Path) -> udpipe.Sentences:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(path.read_text(encoding="utf-8"))
    sentences, error = udpipe.Sentences(), udpipe.ProcessingError()
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.push_back(sentence)
    check(error)
    return sentences


def train(treebank: Path, model: Path) -> float:
    """Writes the model, and returns the CPU seconds that training took."""
    sentences, held_out, error = read(treebank), udpipe.Sentences(), udpipe.ProcessingError()
    none, default = udpipe.Trainer.NONE, udpipe.Trainer.DEFAULT
    start = time.process_time()
    trained = udpipe.Trainer.train(
        "morphodita_parsito", sentences, held_out, none, default, default, error
    )
    seconds = time.process_time() - start
    check(error)
    model.write_bytes(trained)
    return seconds


def parse(treebank: Path, model: Path) -> str:
    """The treebank's tokens, without their annotation, tagged and parsed."""
    rows = (line.split("\t") for line in treebank.read_text(encoding="utf-8").split("\n"))
    tokens = ([*row[:2], *"_" * 7, row[9]] if len(row) == 10 else row for row in rows)
    loaded, error = udpipe.Model.load(str(model)), udpipe.ProcessingError()
    default = udpipe.Pipeline.DEFAULT
    pipeline = udpipe.Pipeline(loaded, "conllu", default, default, "conllu")
    parsed = pipeline.process("\n".join(map("\t".join, tokens)), error)
    check(error)
    return parsed


def check(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        sys.exit(f"UDPipe: {error.message}")
