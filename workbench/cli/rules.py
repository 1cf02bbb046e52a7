"""`hypertag rules`"""

import contextlib
import json
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli import console, options
from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.grammar.rule import Rule
    from workbench.store.project import Project

app = typer.Typer(help="Curate a project's rules and word lists.")

_EXAMPLES = """As DET VERB, '"of" ]', '"shall" in subject' or 'VERB -[det]-> *'."""
RuleWords = Annotated[list[str], typer.Argument(help=_EXAMPLES)]


@app.command("list")
def list_rules(
    project: Path,
    output: Annotated[Literal["text", "jsonl"], typer.Option("--format")] = "text",
    usage: Annotated[bool, typer.Option("--usage", help="Measure each on the corpus.")] = False,
) -> None:
    """Print the table of rules."""
    from workbench.grammar.rule_file import write_rules
    from workbench.reporting.table_files import to_text

    with _opened(project) as opened:
        rules, measured, effects = opened.rules, {}, {}
        if usage:
            from workbench.features.inspect.inspection import Inspection
            from workbench.features.inspect.rules.usage import measure_usage, rule_table

            inspection = Inspection(opened)
            measured = console.run(measure_usage(inspection.corpus_strings(), rules))
            effects = console.run(inspection.effects(opened.parsing_run, rules, rules.listed))
    if output == "text":
        table = rule_table(rules.listed, measured, effects) if usage else None
        print(to_text(table) if table else write_rules(rules), end="")
        return
    for rule in rules.listed:
        record = {"rule": str(rule), **asdict(rule)}
        record["tuple"] = record.pop("symbols", None)
        if found := measured.get(str(rule)):
            record |= {
                "fires": found.prunes,
                "conflicts": len(found.conflicts),
                "covered_by": found.covered_by,
                **effects[str(rule)].to_dict(),
            }
        print(json.dumps(record))


@app.command()
def candidates(
    project: Path,
    model: Annotated[
        Path | None, typer.Option(help="A Hodyne; else the newest stored run.")
    ] = None,
    output: Annotated[
        Literal["text", "jsonl", "rules"],
        typer.Option("--format", help="`rules` can be edited and then imported."),
    ] = "text",
    limit: Annotated[int | None, typer.Option(min=1, help="Print only the best so many.")] = None,
    recommended: Annotated[bool, typer.Option("--recommended", help="Print only those.")] = False,
    arcs: Annotated[
        bool, typer.Option("--arcs", help="Train a Hodyne on the checked arcs, and print its own.")
    ] = False,
) -> None:
    """Print Hodyne's candidates for prohibition, best first, less those decided."""
    from workbench.features.inspect.curation import vocabulary
    from workbench.features.inspect.inspection import Inspection
    from workbench.features.inspect.rules.arc_candidates import ARC_ORIGIN
    from workbench.features.inspect.rules.candidates import (
        Advice,
        evidence_table,
        heeding_rejections,
        not_yet_banned,
    )
    from workbench.grammar.rule_editing import RuleDecision
    from workbench.grammar.rule_file import rule_line
    from workbench.reporting.table_files import to_text

    if arcs and model:
        raise typer.BadParameter("give --arcs or --model, not both")
    with _opened(project) as opened:
        inspection, origin = Inspection(opened), model.name if model else "Hodyne"
        source = opened.parsing_run if arcs else model or inspection.hodyne(None)
        if arcs:
            ranking, origin = console.run(inspection.arc_ranking()), ARC_ORIGIN
        elif source is None:
            raise WorkbenchError(f"{project}: it has no Hodyne run; give a model with --model")
        else:
            ranking = inspection.ranking(source)
            if not inspection.corpus_strings().declaratives:
                console.warn(
                    f"{project} has no marked subject, so the order rests on the net alone"
                )
        ranked = heeding_rejections(ranking.candidates, opened.verdicts, vocabulary(opened))
        found = [
            each
            for each in not_yet_banned(ranked, opened.rules, opened.tagset)
            if opened.verdicts.get(each.rule.key) is not RuleDecision.REJECTED
            and (each.advice is Advice.RECOMMENDED or not recommended)
        ][:limit]
        rules = [each.accepted(origin) for each in found]
        if output == "rules":
            print(*(rule_line(rule) + "\n" for rule in rules), sep="", end="")
            return
        effects = console.run(inspection.effects(source, opened.rules, rules, ranking.sources))
    if output == "text":
        print(to_text(evidence_table(found, effects)), end="")
        return
    for each in found:
        record = {
            "tuple": None if arcs else each.rule.terms,
            **asdict(each),
            "rule": str(each.rule),
        }
        record["recommended"] = each.advice is Advice.RECOMMENDED
        record["words"] = str(record.pop("wording"))
        print(json.dumps(record | effects[str(each.rule)].to_dict()))


@app.command()
def add(
    project: Path,
    rule: RuleWords,
    reason: Annotated[str, typer.Option(help="Why it holds. It replaces an earlier one.")] = "",
) -> None:
    """Add a rule, and warn if it forbids nothing or annotated sentences contradict it."""
    from workbench.features.inspect.curation import add_rules, read_rule, vocabulary

    with _opened(project, to_edit=True) as opened:
        added = read_rule(opened, " ".join(rule), reason)
        add_rules(opened, [added])
        print(f"Added {added}")
        console.inform(str(added.in_words(vocabulary(opened))))
        _warn_of_faults(opened, [added])


@app.command()
def remove(project: Path, rule: RuleWords) -> None:
    """Remove a rule. The next Hodyne that is trained learns the tuple for itself."""
    from workbench.features.inspect.curation import find_rule, read_rule, remove_rules
    from workbench.grammar.kinds.prohibition import EXCEPT_QUESTIONS

    with _opened(project, to_edit=True) as opened:
        text = str(read_rule(opened, " ".join(rule)))
        # A candidate is printed as its tuple, and accepted with that ending.
        found = find_rule(opened, text) or find_rule(opened, f"{text} {EXCEPT_QUESTIONS}")
        if found is None:
            raise WorkbenchError(f"{project}: it has no rule {text}")
        remove_rules(opened, [found])
    print(f"Removed {found}")


@app.command("words")
def word_list(
    project: Path,
    name: Annotated[str, typer.Argument(help="Rules name the list as $NAME.")],
    words: Annotated[list[str] | None, typer.Argument(help="Else the list is printed.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete the list.")] = False,
) -> None:
    """Print, store or delete a list of words."""
    from workbench.features.inspect import curation
    from workbench.grammar.rule_editing import find_word_list

    if remove and words:
        raise typer.BadParameter("give words or --remove, not both")
    with _opened(project, to_edit=remove or bool(words)) as opened:
        if words:
            stored = curation.put_word_list(opened, name, " ".join(words))
            print(f"Words in ${stored.name}: {len(stored.words):,}")
        elif remove:
            curation.remove_word_list(opened, name)
            print(f"Removed the word list {name}")
        else:
            print(*find_word_list(opened.rules, name).words, sep="\n")


@app.command()
def reject(
    project: Path,
    symbols: Annotated[list[str], typer.Argument(help="As DET VERB.")],
    undo: Annotated[bool, typer.Option("--undo", help="Let it be a candidate again.")] = False,
) -> None:
    """Keep a tuple out of the candidates from now on."""
    from workbench.features.inspect.curation import decide, read_rule
    from workbench.grammar.rule import ArcRule
    from workbench.grammar.rule_editing import RuleDecision
    from workbench.grammar.rules import Prohibition
    from workbench.grammar.vocabulary import names_words

    with _opened(project, to_edit=True) as opened:
        rule = read_rule(opened, " ".join(symbols))
        if not isinstance(rule, Prohibition | ArcRule) or any(map(names_words, rule.terms)):
            raise WorkbenchError(
                f"a candidate is a pair or triple of tags, or an arc of tags, and {rule} is not"
            )
        decide(opened, [rule.key], None if undo else RuleDecision.REJECTED)
    print(f"{'Reconsidering' if undo else 'Rejected'} {rule}")


@app.command()
def export(
    project: Path,
    form: Annotated[
        Literal["text", "cg3"] | None,
        typer.Option("--format", help="Else cg3 for a .cg3 file, and text for any other."),
    ] = None,
    output: options.OutputFile = None,
) -> None:
    """Write the rules as plain text, or those that it can express as a VISL CG-3 grammar."""
    from workbench.core.files import atomic_write
    from workbench.grammar.cg3_grammar import CAVEATS, cg3_grammar
    from workbench.grammar.rule_file import write_rules

    with _opened(project) as opened:
        text, grammar = write_rules(opened.rules), cg3_grammar(opened.rules, opened.tagset)
    if output and output.exists() and output.samefile(project):
        raise WorkbenchError(f"{output}: it is the project itself; choose another name")
    as_cg3 = form == "cg3" or (not form and output and output.suffix.lower() == ".cg3")
    with atomic_write(output) if output else contextlib.nullcontext(sys.stdout.buffer) as file:
        file.write((grammar.text if as_cg3 else text).encode())
    if as_cg3:
        for line in (*(f"left out {each}" for each in grammar.left_out), *CAVEATS):
            console.warn(line)


@app.command("import")
def import_file(
    project: Path,
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the other rules.")] = False,
) -> None:
    """Add the rules of a plain text file."""
    from workbench.features.inspect.curation import import_rules

    with _opened(project, to_edit=True) as opened:
        found = import_rules(opened, file, merge=not replace, warn=console.warn).listed
        print(f"Rules read: {len(found):,}. In the table now: {len(opened.rules.listed):,}.")
        _warn_of_faults(opened, found)


def _warn_of_faults(project: "Project", rules: Sequence["Rule"]) -> None:
    from workbench.features.inspect.curation import caution, contradicting

    if warning := caution(project, rules):
        console.warn(warning)
    if found := contradicting(project, rules):
        what = rules[0] if len(rules) == 1 else "these rules"
        first = textwrap.shorten(" ".join(found[0].words), 100, placeholder=" ...")
        console.warn(f"annotated sentences that contradict {what}: {len(found):,}, as in: {first}")


@contextlib.contextmanager
def _opened(path: Path, to_edit: bool = False) -> Iterator["Project"]:
    from workbench.core.steps import finish
    from workbench.store.backups import back_up
    from workbench.store.project import Project

    with Project(path, writable=to_edit) as project:
        if to_edit and (damage := finish(back_up(project.database))):
            console.warn(f"{damage}; “hypertag restore --mend” saves all that is sound")
        yield project
