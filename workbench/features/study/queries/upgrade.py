"""Rewriting a query that release 2.0.0 saved, so that it asks for what it asked for then."""

import re

from workbench.features.study.queries import query as q
from workbench.features.study.queries.cql import is_cql, parse_query, unwrapped, without_strings
from workbench.features.study.queries.plain import with_word_alternatives


def upgraded(text: str) -> str:
    """Then `|` joined only words, `==` was `=`, and the hits were the longest matches.

    Where a query took in whole spans, every match was a hit.
    """
    if not is_cql(text):
        return with_word_alternatives(text) if "|" in text and len(text.split()) > 1 else text
    text = unwrapped(text).strip()
    for sign in reversed([*re.finditer("==", without_strings(text))]):
        text = text[: sign.start()] + text[sign.start() + 1 :]
    try:
        pattern = parse_query(text).pattern
    except q.QueryError:  # The mistake is shown when the study is run.
        return text
    if q.regions_taken(pattern):
        return f"(?{q.Strategy.ALL}) {text}" if q.is_elastic(pattern) else text
    varies = any(isinstance(node, q.Repeat | q.Either) for node in q.nodes(pattern))
    return f"(?{q.Strategy.LONGEST}) {text}" if varies else text
