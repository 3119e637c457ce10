"""Puts the stand-in router on a `home_network`, where it answers searches and really forwards its mapped ports.

It prints its mappings, and the addresses that it has been asked at, whenever they change.
"""

import select
import socket
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from .home_network import HOST, ROUTER
from .programs import watch
from .stand_in_router import OUTSIDE, StandInRouter, entry

SSDP = ("239.255.255.250", 1900)
GATEWAY = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
HTTP_PORT = 5000
ELSEWHERE = f"http://{OUTSIDE}:{HTTP_PORT}/root.xml"  # This program too, so that it would see the request.


def handler_for(router, behaviour, asked_at):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked_at.add(self.connection.getsockname()[0])
            request = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            if behaviour == "hangs on removal" and "DeletePortMapping" in request:
                time.sleep(60)
            status, body = router.answer(self.path, request)
            self.send_response(302 if behaviour == "redirects" else status)
            self.send_header("Location", ELSEWHERE)
            self.end_headers()
            self.wfile.write(body.encode() + (b" " * 1_000_000 if behaviour == "says too much" else b""))

        do_POST = do_GET

    return Handler


def answer_searches(udp, location):
    while True:
        search, source = udp.recvfrom(2000)
        if GATEWAY.encode() in search:
            answer = f"HTTP/1.1 200 OK\r\nST: {GATEWAY}\r\nUSN: uuid:1::{GATEWAY}\r\nLOCATION: {location}\r\n\r\n"
            udp.sendto(answer.encode(), source)


def forward(router):
    """For one player at a time on each port."""
    ports, players = {}, {}
    while True:
        for port in router.mappings.copy().keys() - ports.values():
            udp = socket.socket(type=socket.SOCK_DGRAM)
            udp.bind(("", port))
            ports[udp] = port
        for udp in select.select(ports, (), (), 0.02)[0]:
            packet, source = udp.recvfrom(2000)
            if mapping := router.mappings.get(ports[udp]):
                inside = (mapping["InternalClient"], int(mapping["InternalPort"]))
                if source != inside:
                    players[udp] = source
                udp.sendto(packet, players[udp] if source == inside else inside)


def main(behaviour):
    assert {name for _, name in socket.if_nameindex()} >= {"lan", "wan"}, "run it only on a home_network"
    router, asked_at = StandInRouter(), set()
    if behaviour == "port taken":
        router.mappings[24816] = entry(HOST + "1", 24816, "Tandem")
    searches = socket.socket(type=socket.SOCK_DGRAM)
    searches.bind(SSDP)
    searches.setsockopt(
        socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(SSDP[0]) + socket.inet_aton(ROUTER)
    )
    location = ELSEWHERE if behaviour == "points elsewhere" else f"http://{ROUTER}:{HTTP_PORT}/root.xml"
    web = ThreadingHTTPServer(("", HTTP_PORT), handler_for(router, behaviour, asked_at), bind_and_activate=False)
    web.socket.bind(web.server_address)  # Its own way of binding looks up the machine's name.
    web.server_activate()
    for job in (web.serve_forever, lambda: answer_searches(searches, location), lambda: forward(router)):
        Thread(target=job, daemon=True).start()
    watch(lambda: {"ports": sorted(router.mappings), "asked at": sorted(asked_at)})


if __name__ == "__main__":
    main(sys.argv[1])
