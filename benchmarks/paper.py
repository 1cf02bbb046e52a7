"""For docs/results.md: the paper's analyses on samples of EWT train's declaratives.

Give sample sizes to run only those. With `-o FOLDER`, every table and figure is written there too.
"""

import argparse
from pathlib import Path

from benchmarks.common import treebank
from workbench.core.steps import finish
from workbench.corpus.tagset import default_tagset
from workbench.features.train.paper.exhibits import describe_corpus, train_nets
from workbench.features.train.paper.replication import PAPER_SENTENCES, prepare_replication
from workbench.grammar.rule_file import default_rules
from workbench.models.settings import Settings
from workbench.reporting.figures import Table
from workbench.reporting.table_files import to_text
from workbench.services.runs.experiment import RunData
from workbench.store.base_models import base_lexicon


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[PAPER_SENTENCES, 2_000])
    parser.add_argument("--given-tags", action="store_true")
    parser.add_argument("-o", "--output", type=Path)
    options = parser.parse_args()
    lexicon = base_lexicon(default_tagset())
    data = RunData(treebank("ewt-ud-train"), lexicon, default_rules())
    for size in options.sizes:
        replication = finish(
            prepare_replication(data, Settings(given_tags=options.given_tags), size)
        )
        exhibits = describe_corpus(replication) + finish(train_nets(replication))
        title = f"{size:,} declaratives of EWT train"
        print(f"# {title}\n")
        for table in (exhibit for exhibit in exhibits if isinstance(exhibit, Table)):
            print(table.title, to_text(table), table.caption, sep="\n", end="\n\n", flush=True)
        if options.output:
            from workbench.reporting.report_folder import ReportFolder
            from workbench.ui.runs.report import write_report
            from workbench.ui.shell.application import application

            application(offscreen=True)
            finish(write_report(ReportFolder(options.output / str(size)), title, {title: exhibits}))


if __name__ == "__main__":
    main()
