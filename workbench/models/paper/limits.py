"""Whether a length limit may have kept a net of the paper's from the right subject."""

from collections.abc import Callable

from workbench.corpus.spans import Span
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Limits
from workbench.models.parse import Parse


def limit_note(
    parse: Parse, limits: Limits, tagset: Tagset, unlimited: Callable[[], Span | None]
) -> str:
    """The warning, or an empty string. `unlimited` gives the net's subject without its limits."""
    words = len(parse.words)
    lengths = [limit for limit in (limits.pre_subject, limits.subject) if limit is not None]
    if parse.subject is None or parse.rules_relaxed or min(lengths, default=words) >= words - 1:
        return ""
    free = unlimited() or parse.subject
    if broken := list(limits.exceeded(free)):
        text = " ".join(parse.words[slice(*free)])
        return f"Without its length limits this net would choose “{text}”, but {broken[0]}."
    # The main verb may be a later one, whose subject would be too long.
    finite, (first, end) = tagset.fine_members("finite"), parse.subject
    for verb in range(max(end + 1, first + (limits.subject or words) + 1), words):
        if parse.fine_tags[verb] in finite:
            return (
                f"This net cannot mark a subject of over {limits.subject} words, so it never "
                f"weighed one that runs on to “{parse.words[verb]}”."
            )
    return ""
