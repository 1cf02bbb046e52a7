"""The sentences that a project's rules came from, on which those rules cannot be tested."""

from collections.abc import Iterable, Set

from workbench.grammar.rule import Rule
from workbench.store.project import Project

_SOURCES = "rule sources"  # by origin: the fingerprints of the sentences that its rules came from


def sources_of(project: Project, rules: Iterable[Rule]) -> tuple[frozenset[int], bool]:
    """The fingerprints of the sentences that the rules came from, and whether all are known.

    The sources of a rule that was typed or imported are unknown.
    """
    stored, origins = _stored_sources(project), {rule.origin for rule in rules} - {"default"}
    return frozenset[int]().union(*(stored.get(o, ()) for o in origins)), origins <= stored.keys()


def record_sources(project: Project, rules: Iterable[Rule], fingerprints: Set[int]) -> None:
    """Add these sentences to those that the rules came from, as part of the caller's edit."""
    if fingerprints:
        stored = dict(_stored_sources(project))
        for origin in {rule.origin for rule in rules}:
            stored[origin] = stored.get(origin, frozenset()) | fingerprints
        project.values.put(_SOURCES, {origin: sorted(keys) for origin, keys in stored.items()})


def _stored_sources(project: Project) -> dict[str, frozenset[int]]:
    return project.values.decoded(
        _SOURCES, lambda raw: {origin: frozenset(keys) for origin, keys in (raw or {}).items()}
    )
