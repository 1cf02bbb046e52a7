"""Downloading a treebank's archive. It is the only thing that the program asks of the network."""

import os
import threading
import time
from concurrent.futures import CancelledError, Future, wait
from typing import IO
from urllib.parse import urlsplit

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.formats import limits
from workbench.languages.catalogue import RELEASE, Treebank

ADDRESS_SETTING = "HYPERTAG_TREEBANKS_URL"
"""The environment variable that names another server, such as a mirror."""
PATIENCE_SECONDS = 30.0
"""The download is given up if a block of 32 kB takes longer."""

_USUAL_ADDRESS = "https://github.com/UniversalDependencies"
_BLOCK = 2**15
_LOOK_SECONDS = 0.1


class DownloadError(WorkbenchError):
    def __init__(self, treebank: Treebank, cause: str) -> None:
        super().__init__(f"cannot download {treebank.title} from {address_of(treebank)}: {cause}")


def address_of(treebank: Treebank) -> str:
    server = os.environ.get(ADDRESS_SETTING, "").strip() or _USUAL_ADDRESS
    return f"{server.rstrip('/')}/{treebank.repository}/archive/refs/tags/r{RELEASE}.zip"


def host_of(treebank: Treebank) -> str:
    try:
        return urlsplit(address_of(treebank)).hostname or "the server"
    except ValueError:  # The download will say what is wrong with the setting.
        return "the server"


def download(treebank: Treebank, file: IO[bytes]) -> Steps[None]:
    """Write the archive to `file`. A thread waits for the server, so that Cancel need not."""
    receiver, outcome = _Receiver(file), Future[None]()
    work = address_of(treebank), receiver, outcome
    threading.Thread(target=_fetch, args=work, name="download", daemon=True).start()
    try:
        while not wait([outcome], _LOOK_SECONDS).done:
            if time.monotonic() - receiver.last_heard > PATIENCE_SECONDS:
                raise DownloadError(treebank, "the server is too slow")
            yield Progress(f"Downloading {treebank.title}: {receiver.size / 1e6:.1f} MB")
    finally:
        receiver.stop()
    if error := outcome.exception():
        raise DownloadError(treebank, _cause(error)) from error


class _Receiver:
    """It writes and counts what arrives, and raises to end a download."""

    def __init__(self, file: IO[bytes]) -> None:
        self.size, self.last_heard = 0, time.monotonic()
        self._file, self._stopped, self._lock = file, False, threading.Lock()

    def write(self, block: bytes) -> None:
        with self._lock:
            if self._stopped:
                raise CancelledError
            self.size, self.last_heard = self.size + len(block), time.monotonic()
            if self.size > limits.MAX_ARCHIVE_BYTES:
                raise WorkbenchError(f"it is over the limit of {limits.MAX_ARCHIVE_BYTES >> 20} MB")
            self._file.write(block)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True


def _fetch(address: str, receiver: _Receiver, outcome: Future[None]) -> None:
    try:
        import requests

        # This timeout only ends a thread that has been given up on.
        with requests.get(address, stream=True, timeout=2 * PATIENCE_SECONDS) as response:
            response.raise_for_status()
            for block in response.iter_content(_BLOCK):
                receiver.write(block)
    except Exception as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(None)


def _cause(error: BaseException) -> str:
    from requests import exceptions

    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            return f"the server answered with the error {response.status_code}"
        case exceptions.SSLError():
            return "no secure connection could be made"
        case exceptions.ConnectionError():
            return "the server cannot be reached"
        case exceptions.InvalidURL() | exceptions.MissingSchema() | exceptions.InvalidSchema():
            return f"that is no address; correct the setting {ADDRESS_SETTING}"
        case exceptions.RequestException() | ValueError():  # as for a redirection to nowhere
            return "the answer broke off, or made no sense"
        case OSError():
            return f"it cannot be stored: {error.strerror or error}"
        case WorkbenchError():
            return str(error)
    raise error
