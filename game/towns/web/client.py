"""Asks a web service, within limits of time and size, and asks again politely if it is busy."""

import asyncio
import ipaddress
import math
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import aiohttp
import certifi

from game import __version__
from game.saves.services import address_problem, host_of
from models.formats.files import FileError

if TYPE_CHECKING:
    import ssl

USER_AGENT = f"Tandem/{__version__} (tandem-drive, a driving game)"
OFFLINE_VARIABLE = "TANDEM_OFFLINE"
CONNECT_SECONDS = 15.0
MAX_WAIT_SECONDS = 120.0  # a service that asks for a longer pause is not asked again
TICK_SECONDS = 0.25  # between reports
BUSY_STATUSES = (429, 500, 502, 503, 504)
REFUSING_STATUSES = (401, 403, 406)

Tell = Callable[[str, int], None]
"""It is told what is happening, if that is out of the ordinary, and how many bytes have come."""


class Terms(NamedTuple):
    """How one service is used."""

    name: str  # as in "The map service"
    silence: float  # s for which it may send nothing
    total: float  # s that one answer may take
    max_bytes: int
    pauses: tuple[float, ...]  # s before each further attempt, unless it names a time itself


class ServiceError(FileError):
    """The message is meant for the player."""


class TooLargeError(ServiceError):
    pass


class TryAgainError(ServiceError):
    def __init__(self, problem: str, pause: float | None = None) -> None:
        super().__init__(problem)
        self.pause = pause  # s that the service asks for


async def fetch(
    terms: Terms,
    address: str,
    tell: Tell,
    query: Mapping[str, str] | None = None,
    form: Mapping[str, str] | None = None,
    check: Callable[[bytes], object] = lambda answer: None,
) -> bytes:
    """`check` may raise TryAgainError, whose message is worded to follow the service's name. Raises ServiceError."""
    if problem := address_problem(address):
        raise ServiceError(f"The {terms.name} service's address is not valid. {problem} Change it in Options.")
    pauses = list(terms.pauses)
    while True:
        try:
            answer = await _attempt(terms, address, tell, query, form)
            check(answer)
            return answer
        except TryAgainError as error:
            problem = f"The {terms.name} service {error}"
            if not pauses or (error.pause or 0.0) > MAX_WAIT_SECONDS:
                raise TryAgainError(f"{problem}. Try again {in_words(error.pause)}.", error.pause) from error
            usual = pauses.pop(0)
            await _pause(usual if error.pause is None else error.pause, problem, tell)


def may_reach(host: str) -> bool:
    """With TANDEM_OFFLINE set, only this computer may be reached."""
    if not os.environ.get(OFFLINE_VARIABLE) or host == "localhost":
        return True
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return False


def in_words(pause: float | None) -> str:
    if pause is None:
        return "in a few minutes"
    return f"in {math.ceil(pause / 60)} minutes" if pause > 60 else f"in {max(1, math.ceil(pause))} s"


def retry_after(header: str) -> float | None:
    """The header gives either seconds or a date."""
    with suppress(ValueError, OverflowError):
        if header.isdigit():
            return float(int(header))
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None


async def _pause(seconds: float, problem: str, tell: Tell) -> None:
    for tick in range(math.ceil(seconds / TICK_SECONDS)):
        tell(f"{problem}. Trying again in {math.ceil(seconds - tick * TICK_SECONDS)} s", 0)
        await asyncio.sleep(TICK_SECONDS)


async def _attempt(
    terms: Terms, address: str, tell: Tell, query: Mapping[str, str] | None, form: Mapping[str, str] | None
) -> bytes:
    service = f"The {terms.name} service at {host_of(address)}"
    answer = bytearray()
    receiving = asyncio.ensure_future(_receive(terms, address, query, form, answer))
    try:
        while not receiving.done():
            tell("", len(answer))
            await asyncio.wait([receiving], timeout=TICK_SECONDS)
        receiving.result()
    except aiohttp.ClientSSLError as error:
        raise ServiceError(f"{service} could not prove who it is. Check your computer's date and time.") from error
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, UnicodeError) as error:
        raise ServiceError(f"{service} cannot be reached. Check your internet connection.") from error
    except TimeoutError as error:
        raise ServiceError(f"{service} took too long to answer. Try again later.") from error
    except (aiohttp.ClientPayloadError, aiohttp.ClientConnectionError) as error:
        raise TryAgainError("was cut off") from error
    except (aiohttp.ClientError, ValueError) as error:
        if isinstance(error, ServiceError):
            raise
        raise ServiceError(f"{service} gave an answer that makes no sense. Check its address in Options.") from error
    return bytes(answer)


async def _receive(
    terms: Terms, address: str, query: Mapping[str, str] | None, form: Mapping[str, str] | None, answer: bytearray
) -> None:
    timeout = aiohttp.ClientTimeout(terms.total, sock_connect=CONNECT_SECONDS, sock_read=terms.silence)
    async with (
        aiohttp.ClientSession(
            connector=_connector(address),
            headers={"User-Agent": USER_AGENT},
            timeout=timeout,
            middlewares=[_only_where_allowed],
            trust_env=not os.environ.get(OFFLINE_VARIABLE),  # for a proxy
        ) as session,
        session.request("POST" if form else "GET", address, params=query, data=form) as response,
    ):
        _check_status(terms, response)
        async for chunk in response.content.iter_any():
            answer += chunk
            if len(answer) > terms.max_bytes:
                limit = f"the limit of {terms.max_bytes / 1e6:g} MB"
                raise TooLargeError(f"The {terms.name} service's answer is larger than {limit}.")


def _connector(address: str) -> aiohttp.TCPConnector:
    try:
        return aiohttp.TCPConnector(ssl=_trusted_authorities())
    except ImportError as error:  # The Linux download uses the system's OpenSSL.
        if address.lower().startswith("http:"):
            return aiohttp.TCPConnector()
        raise ServiceError("Fetching a town needs OpenSSL 3. You can still import a map's file.") from error


@cache
def _trusted_authorities() -> "ssl.SSLContext":
    """The system's and also certifi's, since Python on macOS may find none of the system's."""
    import ssl

    context = ssl.create_default_context()
    # `certifi.where` cannot find the file in a stand-alone build.
    context.load_verify_locations(Path(certifi.__file__).with_name("cacert.pem"))
    return context


async def _only_where_allowed(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """It sees each redirection too, before its name is looked up."""
    if not may_reach(request.host):
        raise ServiceError(f"Nothing was sent to {request.host}, because {OFFLINE_VARIABLE} is set.")
    return await send(request)


def _check_status(terms: Terms, response: aiohttp.ClientResponse) -> None:
    if response.status in BUSY_STATUSES:
        raise TryAgainError("is busy", retry_after(response.headers.get("Retry-After", "")))
    if response.status != HTTPStatus.OK:
        advice = "Try again later, or choose another" if response.status in REFUSING_STATUSES else "Check its address"
        raise ServiceError(f"The {terms.name} service refused, with error {response.status}. {advice} in Options.")
