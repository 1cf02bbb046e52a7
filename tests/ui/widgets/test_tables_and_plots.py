import csv
import itertools
import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from workbench.core.errors import WorkbenchError
from workbench.reporting.figures import Axis, Column, Figure, Grid, Note, Series, Table
from workbench.services.runs.plan import Plan, Start
from workbench.ui.theme import colours_of
from workbench.ui.widgets.figure_files import Drawing
from workbench.ui.widgets.figure_legend import moved_apart
from workbench.ui.widgets.figure_marks import Curve
from workbench.ui.widgets.figure_series import SeriesDrawer
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import LANGUAGE, TableView

LEFT = Qt.MouseButton.LeftButton
WEIGHTS = Table(
    "Weights",
    [Column("Tuple"), Column("Weight", 1)],
    [("=DET NOUN", 10.0), ("ADJ ]", None), ("[ PRON", -2.0), ("NOUN ]", 9.0)],
    keys="abcd",
)
CURVE = Figure(
    "Curve",
    Axis("Epoch", log=True),
    Axis("Score"),
    [Series("<b>LMS", [1, 10, 100], [50, 70, 80], colour="lms", keys=["one", "ten", "hundred"])],
)
BARS = Figure("Bars", Axis(names="ab"), Axis("n"), [Series("<b>x", [0, 1], [2, 3], "bars", "lms")])


def shown(qtbot, widget):
    qtbot.addWidget(widget)
    widget.resize(500, 320)
    widget.show()
    return widget


def test_a_header_click_sorts_text_by_the_alphabet_of_the_window_s_language(qtbot):
    view = shown(qtbot, TableView("Words"))
    view.setProperty(LANGUAGE, "sv")
    view.show_table(Table("Words", [Column("Word")], [("öl",), ("Zon",), ("åka",), ("apa",)]))
    header = view.grid.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(20, 8))
    listed = [view.grid.model().index(row, 0).data() for row in range(4)]
    assert listed == ["apa", "Zon", "åka", "öl"]


def test_a_header_click_sorts_numbers_as_numbers_and_keeps_the_selection(qtbot):
    view = shown(qtbot, TableView("Weights"))
    view.show_table(WEIGHTS)
    view.select([2])
    header = view.grid.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 20, 8))
    assert [view.grid.model().index(row, 1).data() for row in range(4)] == [
        "-2.0",
        "9.0",
        "10.0",
        "–",
    ]
    assert view.selected_keys == ["c"]
    qtbot.keyClick(view.grid, Qt.Key.Key_Down)
    with qtbot.waitSignal(view.cell_opened) as opened:
        qtbot.keyClick(view.grid, Qt.Key.Key_Return)
    assert opened.args[0] == 3


def test_a_table_exports_text_as_text_and_numbers_as_numbers(qtbot, tmp_path, pick_files):
    view = shown(qtbot, TableView("Weights"))
    view.show_table(WEIGHTS)
    pick_files(tmp_path / "weights.csv")
    view.export_action.trigger()
    rows = list(csv.reader((tmp_path / "weights.csv").read_text().splitlines()))
    assert not rows[1][0].startswith("=")
    assert rows[3] == ["[ PRON", "-2.0"]


def test_a_click_on_a_point_reads_it_out_and_opens_its_key(qtbot, settle):
    plot = shown(qtbot, PlotView())
    plot.show_figure(CURVE)
    settle()
    with qtbot.waitSignal(plot.opened) as opened:
        qtbot.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.position_of(10, 70))
    assert opened.args == ["ten"]
    assert plot.readout.text() == "<b>LMS  ·  Epoch 10  ·  Score 70"


def test_a_click_on_a_cell_opens_its_row_and_column(qtbot, settle):
    plot = shown(qtbot, PlotView())
    grid = Grid(np.array([[1.0, np.nan, -3.0], [0.0, 2.0, 4.0]]), "Weight")
    plot.show_figure(Figure("Pairs", Axis(names="xyz"), Axis(names="ab"), grid=grid))
    settle()
    with qtbot.waitSignal(plot.opened) as opened:
        qtbot.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.position_of(2, 0))
    assert tuple(opened.args[0]) == (0, 2)


@pytest.mark.parametrize("suffix", [".svg", ".png"])
def test_an_exported_figure_shows_its_bars(tmp_path, suffix):
    path = tmp_path / f"bars{suffix}"
    Drawing.of(BARS).save(path)
    if suffix == ".svg":
        assert "<b>x" in "".join(ElementTree.parse(path).getroot().itertext())
        image = QImage(380, 230, QImage.Format.Format_RGB32)
        image.fill(QColor("black"))
        with QPainter(image) as painter:
            QSvgRenderer(str(path)).render(painter)
    else:
        image = QImage(str(path))
    right, left = (
        QColor(image.pixel(int(image.width() * x), image.height() // 5)) for x in (0.75, 0.3)
    )
    assert (right, left) == (colours_of("light")["lms"], QColor("white"))


def test_a_plot_exports_its_data_and_an_svg_that_any_reader_can_scale(
    qtbot, tmp_path, pick_files, settle
):
    plot = shown(qtbot, PlotView())
    dots = Series("dots", [2, 20, 20], [60, 60, 60], "points")
    plot.show_figure(replace(CURVE, series=[*CURVE.series, dots], notes=[Note("here", 5)]))
    for suffix in ".csv", ".svg":
        pick_files(tmp_path / f"curve{suffix}")
        plot.export_action.trigger()
        settle()
    rows = list(csv.reader((tmp_path / "curve.csv").read_text().splitlines()))
    assert (rows[0][:3], rows[2][:3]) == (["series", "Epoch", "Score"], ["<b>LMS", "10.0", "70.0"])
    svg = ElementTree.parse(tmp_path / "curve.svg")
    assert {"1", "100", "Epoch", "here"} <= {
        text.text.strip() for text in svg.iterfind(".//{*}text")
    }
    stroked = [group for group in svg.iterfind(".//{*}g") if group.get("stroke", "none") != "none"]
    assert {mark.get("vector-effect", "none") for group in stroked for mark in group} == {"none"}


def test_exporting_to_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(WorkbenchError):
        Drawing.of(CURVE).save(tmp_path / "absent" / "curve.png")


@pytest.mark.parametrize(
    ("ratios", "labels"),
    [
        ([0.998, 1.003], ["0.998", "0.999", "1", "1.001", "1.002", "1.003"]),
        ([0.36, 1.6], ["0.5", "0.7", "1", "1.5"]),
    ],
)
def test_an_axis_of_ratios_has_distinct_ticks_on_both_sides_of_one(qtbot, settle, ratios, labels):
    plot = shown(qtbot, PlotView())
    plot.show_figure(Figure("", Axis("Ratio", True), Axis(), [Series("", ratios, [0, 1])]))
    settle()
    axis = plot.canvas.axes["bottom"]
    [(spacing, ticks)] = axis.tickValues(*axis.range, 500)
    assert axis.tickStrings(ticks, 1, spacing) == labels


def test_small_values_keep_their_ticks_when_a_plot_is_drawn_again(qtbot, settle):
    plot = shown(qtbot, PlotView())
    for _ in range(2):
        plot.show_figure(Figure("", Axis(), Axis("error"), [Series("", [1, 2], [0.1, 0.4])]))
        settle()
    assert plot.canvas.axes["left"].autoSIPrefixScale == 1


@pytest.mark.parametrize(
    ("series", "corners"),
    [
        (Series("", [3], [7]), [(3, 7)]),
        (Series("", [1, 2], [5, 6], band=([0, 4], [6, 9])), [(1, 0), (2, 9)]),
        (Series("", [1, 2], [5, 6], "bars"), [(0.6, 0), (2.4, 6)]),
        (Series("", [1, 2, 3], [5, np.nan, 6]), [(1, 5), (3, 6)]),
    ],
)
def test_the_axes_take_in_all_that_is_drawn_and_nothing_earlier(qtbot, settle, series, corners):
    plot = shown(qtbot, PlotView())
    for each in Series("", [-50, 50], [-50, 50], "bars"), series:
        plot.show_figure(Figure("", Axis(), Axis(), [each]))
        settle()
    for (low, high), along in zip(plot.canvas.view.viewRange(), np.transpose(corners), strict=True):
        assert min(along) - 1 < low < min(along) <= max(along) < high < max(along) + 1


@pytest.mark.parametrize("millimetres", [85, 170])
def test_pdf_and_png_have_a_journals_width(tmp_path, millimetres):
    drawing = Drawing.of(CURVE, millimetres)
    for suffix in "pdf", "png":
        drawing.save(tmp_path / f"curve.{suffix}")
    image, pdf = QImage(str(tmp_path / "curve.png")), (tmp_path / "curve.pdf").read_bytes()
    assert round(image.dotsPerMeterX() * 0.0254) == 300
    assert image.width() == round(millimetres / 25.4 * 300)
    points = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1])
    assert points == pytest.approx(millimetres / 25.4 * 72, abs=1)
    assert b"/FontFile" in pdf and b"/Subtype /Image" not in pdf


def test_in_one_column_long_names_leave_the_curves_most_of_the_width(tmp_path):
    line = Series("LMS, conjugate gradients", range(20), [1] * 20, colour="lms")
    Drawing.of(Figure("", Axis("epoch"), Axis("score"), [line], end_labels=True)).save(
        tmp_path / "curve.png"
    )
    image, ink = QImage(str(tmp_path / "curve.png")), colours_of("light")["lms"].rgb()
    across = range(0, image.width(), 10)
    inked = [x for x in across if any(image.pixel(x, y) == ink for y in range(image.height()))]
    assert len(inked) > 0.7 * len(across)


@pytest.mark.parametrize("style", ["line", "points", "bars"])
def test_in_print_series_differ_by_more_than_colour(style):
    series = [Series(str(n), range(9), range(9), style, n) for n in range(8)]
    drawer = SeriesDrawer(Figure("", Axis(), Axis(), series), colours_of("light"), printed=True)
    pictures = set()
    for each in series:
        image = QImage(80, 80, QImage.Format.Format_Grayscale8)
        image.fill("white")
        with QPainter(image) as painter:
            painter.scale(4, 4)
            for mark in drawer.sample(each):
                if not isinstance(mark, Curve):
                    black = replace(mark, colour=QColor("black"))
                    black.paint(painter, 20 * mark.x, 20 * mark.y, False)
        pictures.add(bytes(image.constBits()))
    assert len(pictures) == len(series)


@given(st.lists(st.floats(0, 200), min_size=1, max_size=12))
def test_end_labels_keep_their_order_and_never_overlap(wanted):
    places = moved_apart(np.array(wanted), 12, 200)[np.argsort(wanted, kind="stable")]
    assert (np.diff(places) > 11.999).all() and places[0] > -0.001 and places[-1] < 200.001
    if (np.diff(sorted(wanted)) >= 12).all():
        assert places == pytest.approx(sorted(wanted))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_net_has_a_colour_of_its_own(theme):
    names = [plan.colour for plan in (*Plan().for_every_net(), Plan(start=Start("English model")))]
    names += ["shipped", "hodyne/1", "hodyne/2"]
    colours = [colours_of(theme)[name].getRgb()[:3] for name in names]
    assert min(math.dist(*pair) for pair in itertools.combinations(colours, 2)) > 50
