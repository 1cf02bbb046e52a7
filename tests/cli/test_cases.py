"""Small inputs that once gave wrong results without a word, each with the right result."""

import json
import re
import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def shortened(treebank):
    """A quick part to learn from: every twentieth sentence, and those with a number and a stop."""
    blocks = enumerate(treebank.read_text("utf-8").split("\n\n"))
    kept = [block for n, block in blocks if n % 20 == 0 or re.search(r"# text.* \d+\. ", block)]
    Path(treebank.name).write_text("\n\n".join(kept) + "\n\n", "utf-8")
    return treebank.name


@pytest.mark.parametrize("name", CASES)
def test_the_commands_print_the_right_result(name, tmp_path, hypertag, request):
    case = CASES[name]
    shutil.copytree(FOLDER / name, tmp_path / name)
    for command in case["commands"]:
        arguments = ["work.hypertag" if a == "P" else a.removeprefix("TMP/") for a in command]
        for place, argument in enumerate(arguments):
            if argument.startswith("SHARED/"):
                treebank = request.getfixturevalue("shared") / argument.removeprefix("SHARED/")
                arguments[place] = shortened(treebank)
        output = arguments.pop() if arguments[-2] == ">" else None
        arguments = [argument for argument in arguments if argument != ">"]
        done = hypertag(*arguments)
        printed, errors = done.stdout, done.stderr
        assert not done.returncode, errors
        if output:
            Path(output).write_text(printed, encoding="utf-8")
    lines = printed.splitlines()
    assert len(lines) == case.get("stdout_lines", len(lines)), case["expect"]
    assert all(text in "\n".join(lines) for text in case.get("stdout_contains", ())), printed
    assert not any(text in printed for text in case.get("stdout_lacks", ())), printed
    if "words" in case:
        assert [json.loads(line)["words"] for line in lines] == case["words"]
