"""Rebuild sample.hypertag.xz: python data/rebuild_sample.py"""

import io
import lzma
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from workbench.cli import console
from workbench.core.steps import finish
from workbench.features.inspect.hodyne_runs import hodyne_runs
from workbench.features.inspect.inspection import Inspection
from workbench.features.sample import SHIPPED_SAMPLE, starter_sentences
from workbench.models.settings import Net, Settings
from workbench.services.parsed_layer import analyse
from workbench.services.runs.lab import carry_out
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.project import Project
from workbench.store.runs import MODEL_FILE

NETS = (Net.PERCEPTRON, Net.HODYNE, Net.LMS)


def rebuild(output: Annotated[Path, typer.Option("--output", "-o")] = SHIPPED_SAMPLE) -> None:
    """Store the starter sentences, the English model's parses of them, and a run of each net."""
    with tempfile.TemporaryDirectory() as folder:
        with Project.create(path := Path(folder, "sample.hypertag")) as project:
            finish(project.sentences.add(starter_sentences()))
            finish(analyse(project))
            for net in NETS:
                store_run(project, Plan(Settings(net)))
            Inspection(project).store_ranking(hodyne_runs(project)[0].id)
        output.write_bytes(lzma.compress(path.read_bytes()))
    console.inform(f"Wrote {output}: {output.stat().st_size:,} bytes.")


def store_run(project: Project, plan: Plan) -> None:
    lab = ParserLab()
    # The first pass compiles the net's kernels, which would count as its time to train.
    finish(carry_out(lab, project, plan.to_dict()))
    run = finish(carry_out(lab, project, plan.to_dict()))
    files = {**run.files, MODEL_FILE: uncompressed(run.files[MODEL_FILE])}
    project.runs.add(lab.name, plan.name, run.stamp, run.record, files)


def uncompressed(model_file: bytes) -> bytes:
    """The same model. The three are nearly all one lexicon, which xz can then store once."""
    file = io.BytesIO()
    np.savez(file, **np.load(io.BytesIO(model_file)))
    return file.getvalue()


if __name__ == "__main__":
    typer.run(rebuild)
