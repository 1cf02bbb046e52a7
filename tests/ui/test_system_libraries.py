import pytest

from workbench.core.errors import WorkbenchError
from workbench.ui.shell import system_libraries
from workbench.ui.shell.system_libraries import require_libraries


@pytest.fixture(autouse=True)
def linux_desktop(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_libraries, "_X11", {})


def test_a_missing_library_is_named_by_its_package(monkeypatch):
    monkeypatch.setattr(system_libraries, "_X11", {"libabsent.so.9": "libabsent9"})
    require_libraries(window=False)
    with pytest.raises(WorkbenchError, match=r"sudo apt install libabsent9$"):
        require_libraries(window=True)


def test_wayland_has_libraries_of_its_own(monkeypatch):
    monkeypatch.setattr(system_libraries, "_WAYLAND", {"libabsent.so.9": "libabsent9"})
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    with pytest.raises(WorkbenchError, match=r"sudo apt install libabsent9$"):
        require_libraries(window=True)


def test_no_display_is_a_message_and_not_an_abort(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(WorkbenchError, match="no display"):
        require_libraries(window=True)
