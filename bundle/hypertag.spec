# Builds a folder that runs without Python: pyinstaller --noconfirm bundle/hypertag.spec
import os
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from workbench import __version__

NAME = "Hypertag Workbench"
IN_THE_MANUAL = ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "CITATION.cff", "LICENSE")
WITH_DATA = ("chardet", "icu4py", "iso639", "langcodes", "lark", "pylangacq", "simplemma")


def drawn_icon():
    """PyInstaller turns it into each system's own kind."""
    reader = QImageReader(str(ROOT / "resources" / "icons" / "hypertag.svg"))
    reader.setScaledSize(QSize(512, 512))
    path = str(Path(workpath) / "hypertag.png")
    if not reader.read().save(path):
        raise SystemExit(f"cannot draw the icon: {reader.errorString()}")
    return path


def compiled_kernels():
    """A folder of every kernel, for the baseline processor that `launch.py` asks for."""
    folder = Path(workpath) / "kernels"
    shutil.rmtree(folder, ignore_errors=True)
    script = "from workbench.features.compile_ahead import compile_everything as run; run()"
    settings = {"NUMBA_CACHE_DIR": str(folder), "NUMBA_CPU_NAME": "generic"}
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ | settings, check=True)
    return str(folder)


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    texts = {"ProductName": NAME, "FileDescription": NAME, "ProductVersion": __version__}
    table = info.StringTable("040904B0", [info.StringStruct(*text) for text in texts.items()])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table])])


icon = drawn_icon()
found = Analysis(
    [str(ROOT / "bundle" / "launch.py")],
    pathex=[str(ROOT)],
    binaries=collect_dynamic_libs("icu4py"),
    datas=[
        *((str(ROOT / name), f"workbench/{name}") for name in ("resources", "data", "docs")),
        *((str(ROOT / name), "workbench") for name in IN_THE_MANUAL),
        *(file for package in WITH_DATA for file in collect_data_files(package)),
        (compiled_kernels(), "workbench/kernels"),
        (str(ROOT / "LICENSE"), "."),
        (icon, "."),
    ],
    hiddenimports=[
        name
        for package in ("workbench", "chardet", "icu4py", "mixedlm")
        for name in collect_submodules(package)
    ],
    excludes=["hypothesis", "mypy", "PIL", "pytest", "sklearn", "tkinter"],
    # Compiled kernels are cached under the hash of their source files.
    module_collection_mode={"workbench": "py"},
)
archive = PYZ(found.pure)
programs = [
    EXE(
        archive,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        version=windows_version() if sys.platform == "win32" else None,
    )
    for name, console in ((NAME, False), ("hypertag", True))
]
folder = COLLECT(*programs, found.binaries, found.datas, name=f"{NAME} {__version__}")
if sys.platform == "darwin":
    plist = {"CFBundleExecutable": NAME, "LSBackgroundOnly": False, "NSHighResolutionCapable": True}
    BUNDLE(folder, name=f"{NAME}.app", icon=icon, version=__version__, info_plist=plist)
