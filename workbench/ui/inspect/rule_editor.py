"""The fields in which a rule is typed, and those of the limits."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.features.inspect import curation
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import removing
from workbench.grammar.rules import Limits
from workbench.ui.inspect.context import InspectPanel
from workbench.ui.widgets.cards import sentence_case
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    column,
    confirmed,
    field,
    label,
    number,
    restyle,
    row,
    tooltip,
)

_HINT = 'Type what a parse may not hold, such as  {0} ]  or  "word" in subject.'
_SYNTAX = """A rule can name a tag, * for any tag, a @class, a "word" and a $list of words.
< starts a sentence, [ and ] are the main subject's edges, and [:object and ]:object a label's.
After “in” comes pre-subject, subject, predicate, no-subject or a label.
An arc reads GOVERNOR -[relation]-> DEPENDANT, and “before” or “after” may follow.
“at most one obj” lets no governor have two."""
_MOST_WORDS = 2_000


class RuleEditor(QWidget):
    typed = Signal()
    stored = Signal(str, bool)  # the rule's text, and whether it took another's place

    def __init__(self, panel: InspectPanel) -> None:
        super().__init__()
        self._project, self._inspection = panel.project, panel.inspection
        self._unsaved = panel.session.unsaved
        self._checking = panel.worker("Checking the rule")
        self.editing: Rule | None = None
        self.text, self.reason = field("New rule"), field("Reason")
        self.hint = label(role="caption", wrap=True)
        self.store = action(self, "Add", self._store, "Return; Enter", local=True)
        self.cancel = action(self, "Cancel", lambda: self.edit(None), "Esc", local=True)
        self._button, self._cancel_button = button(self.store, primary=True), button(self.cancel)
        fields = row(self.text, self.reason, self._button, self._cancel_button)
        fields.setStretch(0, 3)
        fields.setStretch(1, 3)
        self.setLayout(column(fields, self.hint, gap=3))
        self.setFocusProxy(self.text)
        self.text.textEdited.connect(self._note_typing)
        self.edit(None)

    def edit(self, rule: Rule | None) -> None:
        """With no rule, the fields are emptied for a new one."""
        self.editing = rule
        self._unsaved.discard("the rule")
        self.text.setText(str(rule) if rule else "")
        self.reason.setText(rule.reason if rule else "")
        self._button.setText("Save" if rule else "Add")
        self._cancel_button.setVisible(rule is not None)
        self._note_typing()

    def propose(self, rule: Rule) -> None:
        """Fill in the rule as if the user had typed it."""
        self.edit(None)
        self.text.setText(str(rule))
        self.reason.setFocus()
        self._note_typing()

    def draft(self) -> Rule | None:
        """What is typed, if that is a rule."""
        try:
            return self._rule()
        except WorkbenchError:
            return None

    def refresh(self) -> None:
        """Catch up with the tagset, the labels and the word lists."""
        tagset = self._project.tagset
        classes = (f"@{name}: {' '.join(tagset.expand(f'@{name}'))}" for name in tagset.classes)
        lines = [_SYNTAX, f"Tags: {' '.join(tagset.names)}", *classes]
        self.text.setToolTip(tooltip("\n".join(lines)))
        self._explain()

    def _rule(self) -> Rule:
        return curation.read_rule(self._project, self.text.text(), self.reason.text())

    def _note_typing(self) -> None:
        self._checking.stop()
        self._explain()
        self.store.setEnabled(bool(self.text.text().strip()))
        self.typed.emit()

    def _explain(self) -> None:
        """Say what the typed rule forbids, or what is wrong with it."""
        if not self.text.text().strip():
            self._say(_HINT.format(self._project.tagset.names[0]), "caption")
            return
        try:
            rule = self._rule()
        except WorkbenchError as error:
            self._say(sentence_case(str(error)), "bad")
            return
        if warning := curation.caution(self._project, [rule]):
            self._say(sentence_case(warning), "warning")
        else:
            self._say(str(rule.in_words(curation.vocabulary(self._project))), "")

    def _store(self) -> None:
        if (new := self.draft()) is None:
            return
        if str(new) == str(self.editing):  # Only its reason has changed.
            self._finish(new, "")
            return
        table = removing(self._project.rules, [self.editing] if self.editing else [])
        self._checking.run(
            lambda: self._inspection.harm(table, new), lambda harm: self._finish(new, harm)
        )

    def _finish(self, new: Rule, harm: str) -> None:
        project, old = self._project, self.editing
        question = tooltip(f"{new}\n\n{harm}\n\nUse this rule all the same?")
        if harm and not confirmed(self, "This rule does harm", question):
            return
        try:
            if old is None:
                curation.add_rules(project, [new])
            else:
                curation.edit_rule(project, str(old), new)
        except WorkbenchError as error:
            self._unsaved.add("the rule")
            self._say(sentence_case(str(error)), "bad")
        else:
            self.edit(None)
            self.stored.emit(str(new), old is not None)

    def _say(self, text: str, role: str) -> None:
        self.hint.setText(text)
        restyle(self.hint, "role", role)


class LimitsEditor(QWidget):
    changed = Signal(object)  # `Limits`

    def __init__(self) -> None:
        super().__init__()
        # A box's lowest value, just below what is allowed, stands for no limit.
        self.pre_subject = number("Most words of pre-subject", 0, -1, _MOST_WORDS)
        self.subject = number("Most words of subject", 0, 0, _MOST_WORDS)
        self.past = number("Words read past ]", 1, 1, _MOST_WORDS)
        self.pre_subject.setSpecialValueText("none")
        self.subject.setSpecialValueText("none")
        self._boxes = {
            "Pre-subject": self.pre_subject,
            "Subject": self.subject,
            "Read past ]": self.past,
        }
        parts: list[QWidget] = [label("Limits", "title")]
        for name, box in self._boxes.items():
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._announce)
            parts += [label(name, "muted"), box]
        self.setLayout(row(*parts, STRETCH))
        self.setFocusProxy(self.pre_subject)

    def show_limits(self, limits: Limits) -> None:
        self.blockSignals(True)
        values = limits.pre_subject, limits.subject, limits.past
        for box, most in zip(self._boxes.values(), values, strict=True):
            box.setValue(box.minimum() if most is None else min(most, _MOST_WORDS))
        self.blockSignals(False)

    def _announce(self) -> None:
        before = self.pre_subject.value()
        subject, past = self.subject.value() or None, self.past.value()
        self.changed.emit(Limits(None if before < 0 else before, subject, past))
