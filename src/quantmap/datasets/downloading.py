"""One file over HTTP, from a host that may limit its rate or drop the connection."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path

import requests
import tenacity
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from quantmap.core.errors import QuantmapError

TRIES = 7  # with pauses that double, about a minute in all
TRIES_OFFLINE = 2  # a host that cannot be reached at all seldom comes back in that time
LONGEST_PAUSE, TIMEOUT = 300, 60  # seconds
log = logging.getLogger(__name__)


def download(url: str, path: Path, progress: bool = True) -> None:
    """Fill a new file. An error gives only the cause, for the caller to add its advice to."""
    name = url.rpartition("/")[2]

    def announce(state: tenacity.RetryCallState) -> None:
        log.warning(
            f"{name}: {_cause(_error(state))}; trying again in {state.upcoming_sleep:.0f} s"
        )

    patiently = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        wait=lambda state: max(_asked_pause(_error(state)), 2 ** (state.attempt_number - 1)),
        stop=lambda state: state.attempt_number >= _tries(_error(state)),
        before_sleep=announce,
        reraise=True,
    )
    try:
        with tqdm(desc=name, unit="B", unit_scale=True, disable=None if progress else True) as bar:
            patiently(_continue, url, path, bar)
    except requests.RequestException as error:
        raise QuantmapError(_cause(error)) from None


@cache
def _session() -> requests.Session:
    """Keeps its connection to a host open from one file to the next."""
    return requests.Session()


def _continue(url: str, path: Path, bar: tqdm) -> None:
    """Ask for what the file still lacks. A range counts bytes as sent, so it is not compressed."""
    start = path.stat().st_size if path.exists() else 0
    rest = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    with _session().get(url, headers=rest, stream=True, timeout=TIMEOUT) as response:
        response.raise_for_status()
        with path.open("ab" if response.status_code == requests.codes.partial else "wb") as file:
            left = int(response.headers.get("Content-Length", 0))
            bar.reset(left if "Content-Encoding" not in response.headers else None)
            for chunk in response.iter_content(1 << 16):
                bar.update(file.write(chunk))


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _answer(error: BaseException | None) -> requests.Response | None:
    return error.response if isinstance(error, requests.HTTPError) else None


def _is_unreachable(error: BaseException | None) -> bool:
    return error is not None and any(isinstance(each, MaxRetryError) for each in error.args)


def _may_pass(error: BaseException) -> bool:
    if (answer := _answer(error)) is None:
        return isinstance(error, requests.RequestException)  # and not, say, a full disk
    return answer.status_code in (408, 429) or answer.status_code >= 500 or _asked_pause(error) > 0


def _tries(error: BaseException | None) -> int:
    if _asked_pause(error) > LONGEST_PAUSE:
        return 1
    return TRIES_OFFLINE if _is_unreachable(error) else TRIES


def _asked_pause(error: BaseException | None) -> float:
    """Retry-After, which is a number of seconds or a date."""
    if (answer := _answer(error)) is not None:
        with suppress(KeyError, InvalidHeader):
            return Retry().parse_retry_after(answer.headers["Retry-After"])
    return 0


def _cause(error: BaseException | None) -> str:
    if (answer := _answer(error)) is not None:
        pause = _asked_pause(error)
        asked = f", and the host asks for a wait of {pause / 60:.0f} minutes"
        return f"HTTP {answer.status_code} {answer.reason}" + asked * (pause > LONGEST_PAUSE)
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made"
    return "the host cannot be reached" if _is_unreachable(error) else "the connection was lost"
