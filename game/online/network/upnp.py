"""Finds the home router and talks to it, by UPnP. Any device on the network can answer, so none is trusted."""

import asyncio
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address
from typing import Any

import aiohttp
from async_upnp_client.client import UpnpRequester, UpnpService
from async_upnp_client.client_factory import UpnpFactory
from async_upnp_client.const import HttpRequest, HttpResponse
from async_upnp_client.search import SsdpSearchListener
from async_upnp_client.utils import CaseInsensitiveDict

from models.formats.files import MAX_PROBLEM_LENGTH, one_line

from .addresses import is_local
from .router import PortMapping, Router, RouterError

GATEWAY = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"  # Later versions answer to it too.
CONNECTIONS = ("urn:schemas-upnp-org:service:WANIPConnection:", "urn:schemas-upnp-org:service:WANPPPConnection:")
SEARCHES = 3  # since any may be lost
SEARCH_SECONDS = 1  # that a device may wait before it answers
MAX_DEVICES = 4  # that are tried in one search
MAX_REQUESTS = 60  # to one device, after one search
MAX_RESPONSE_BYTES = 200_000
REQUEST_SECONDS = 4.0

log = logging.getLogger("tandem.online")


class DeviceRequester(UpnpRequester):
    """Fetches from one device alone. The library's own would follow redirects, and read an answer of any size."""

    def __init__(self, host: str) -> None:
        self._host = host
        self._requests = 0

    async def async_http_request(self, http_request: HttpRequest) -> HttpResponse:
        if not re.match(rf"http://{re.escape(self._host)}(:[0-9]+)?(/|\Z)", http_request.url):
            raise RouterError(f"{self._host} points to another machine")
        self._requests += 1
        if self._requests > MAX_REQUESTS:
            raise RouterError(f"{self._host} needs too many requests")
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(REQUEST_SECONDS), auto_decompress=False) as session,
            session.request(
                http_request.method,
                http_request.url,
                headers={**http_request.headers, "Accept-Encoding": "identity"},
                data=http_request.body,
                allow_redirects=False,
            ) as response,
        ):
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    raise RouterError(f"{self._host} sends too much")
            return HttpResponse(response.status, response.headers, body.decode(errors="replace"))


@contextmanager
def _as_router_error() -> Iterator[None]:
    """The library lets many kinds of exception through when a device answers nonsense."""
    try:
        yield
    except Exception as error:
        problem = one_line(str(error)[:MAX_PROBLEM_LENGTH]) or type(error).__name__
        raise RouterError(problem, getattr(error, "error_code", None)) from error


class UpnpRouter:
    """One of a router's connections to the internet."""

    def __init__(self, service: UpnpService) -> None:
        self._service = service

    async def outside_address(self) -> IPv4Address | None:
        answer = await self._call("GetExternalIPAddress")
        try:
            address = IPv4Address(str(answer.get("NewExternalIPAddress")).strip())
        except ValueError:
            return None
        return None if address.is_unspecified else address

    async def add_mapping(self, port: int, mapping: PortMapping, lease_seconds: int) -> None:
        await self._call(
            "AddPortMapping",
            **_outside(port),
            NewInternalClient=mapping.host,
            NewInternalPort=mapping.port,
            NewPortMappingDescription=mapping.description,
            NewEnabled=True,
            NewLeaseDuration=lease_seconds,
        )

    async def find_mapping(self, port: int) -> PortMapping | None:
        try:
            entry = await self._call("GetSpecificPortMappingEntry", **_outside(port))
            return PortMapping(entry["NewInternalClient"], entry["NewInternalPort"], entry["NewPortMappingDescription"])
        except (RouterError, KeyError):  # Routers say that there is none in many ways, and some cannot say at all.
            return None

    async def remove_mapping(self, port: int) -> None:
        await self._call("DeletePortMapping", **_outside(port))

    async def _call(self, action: str, **arguments: Any) -> Mapping[str, Any]:
        with _as_router_error():
            return await self._service.action(action).async_call(**arguments)


def _outside(port: int) -> dict[str, Any]:
    return {"NewRemoteHost": "", "NewExternalPort": port, "NewProtocol": "UDP"}


async def open_router(requester: UpnpRequester, location: str) -> Router:
    """The connection that is in use, as many routers list idle ones too. Raises RouterError."""
    with _as_router_error():
        device = await UpnpFactory(requester, non_strict=True).async_create_device(location)
    routers = [UpnpRouter(service) for service in device.all_services if service.service_type.startswith(CONNECTIONS)]
    if not routers:
        raise RouterError("it is not a router")
    for router in routers:
        with suppress(RouterError):
            if await router.outside_address():
                return router
    return routers[0]


async def find_router(own_address: IPv4Address) -> Router | None:
    """The first on that address's network to answer properly. Raises RouterError."""
    locations: dict[str, str] = {}  # of each device's description, by the address that it answered from
    untried: asyncio.Queue[str] = asyncio.Queue()

    def on_answer(headers: CaseInsensitiveDict) -> None:
        host, location = headers["_host"], headers.get("location")
        is_gateway = "InternetGatewayDevice" in headers.get("st", "")  # Some devices answer every search.
        is_wanted = is_gateway and host not in locations and len(locations) < MAX_DEVICES
        if is_wanted and location and is_local(IPv4Address(host)):
            locations[host] = location
            untried.put_nowait(host)

    async def next_untried() -> str | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(SEARCH_SECONDS):  # In Python 3.11, `wait_for` can swallow a cancellation.
                return await untried.get()
        return None

    listener = SsdpSearchListener(
        callback=on_answer, source=(str(own_address), 0), timeout=SEARCH_SECONDS, search_target=GATEWAY
    )
    try:
        with _as_router_error():
            await listener.async_start()
        for _ in range(SEARCHES):
            listener.async_search()
            while host := await next_untried():
                try:
                    return await open_router(DeviceRequester(host), locations[host])
                except RouterError as error:
                    log.warning("The device at %s is no use as a router: %s", host, error)
        return None
    finally:
        listener.async_stop()
