from unittest.mock import patch

import pytest
from PySide6.QtGui import QShowEvent

from workbench.ui.inspect.trace_panel import TracePanel
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.sentence_list import SentenceList


@pytest.mark.parametrize(
    ("kind", "method"),
    [(PlotView, "_invalidate"), (TracePanel, "_follow_annotator"), (SentenceList, "fit_rows")],
)
def test_no_fault_leaves_a_show_event(make_window, qtbot, kind, method):
    if kind is TracePanel:
        widget = make_window().workspace("Inspect").findChild(TracePanel)
    else:
        widget = PlotView() if kind is PlotView else SentenceList("Sentences")
        qtbot.addWidget(widget)
    widget._stale = True
    with qtbot.captureExceptions() as faults, patch.object(widget, method, side_effect=ValueError):
        widget.showEvent(QShowEvent())
    assert [kind for kind, *_ in faults] == [ValueError]
