"""Progress and warnings, which go to standard error."""

import sys
import time

from workbench.core import compiling
from workbench.core.steps import Epoch, Progress, Result, Steps, finish

_STEPS_A_LINE = 10


def warn(message: object) -> None:
    print(f"hypertag: warning: {message}", file=sys.stderr)


def inform(message: object) -> None:
    print(message, file=sys.stderr)


def run(steps: Steps[Result]) -> Result:
    """Run `steps` to the end, with a progress bar if a person is watching."""
    if not sys.stderr.isatty():
        return finish(steps)
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)

        def show(record: Progress | Epoch) -> None:
            if isinstance(record, Epoch):
                record = Progress(f"Training {record.stage}".strip(), record.number, record.limit)
            label, total = escape(record.label), record.total or None
            bar.update(task, description=label, completed=record.done, total=total)

        return finish(steps, show)


def show_compiling() -> None:
    """If a person is watching, say why the first run on this machine is slow, and how it goes."""

    def show(step: int) -> None:
        if step == 1:
            inform("Compiling for this machine. Only the first run takes this long.")
        elif step and step % _STEPS_A_LINE == 0:
            inform(f"  {step} functions compiled, in {time.monotonic() - began:.0f} s")

    if sys.stderr.isatty():
        began = time.monotonic()
        compiling.watch(show)
