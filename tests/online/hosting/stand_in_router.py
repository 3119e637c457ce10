"""A home router's UPnP side, with the quirks that real ones are known for. It opens no socket itself."""

from dataclasses import dataclass, field
from xml.etree import ElementTree

from async_upnp_client.client import UpnpRequester
from async_upnp_client.const import HttpResponse

OUTSIDE = "203.0.113.7"
CONNECTION = "urn:schemas-upnp-org:service:WANIPConnection:1"
IDLE_CONNECTION = "urn:schemas-upnp-org:service:WANPPPConnection:1"
KEY = ("RemoteHost", "ExternalPort", "Protocol")
ENTRY = ("InternalPort", "InternalClient", "Enabled", "PortMappingDescription", "LeaseDuration")
TYPES = {"ExternalPort": "ui2", "InternalPort": "ui2", "Enabled": "boolean", "LeaseDuration": "ui4"}
ACTIONS = {  # with what goes in, and what comes out
    "GetExternalIPAddress": ((), ("ExternalIPAddress",)),
    "AddPortMapping": ((*KEY, *ENTRY), ()),
    "GetSpecificPortMappingEntry": (KEY, ENTRY),
    "DeletePortMapping": (KEY, ()),
}


def tag(element, content="", **children):
    return f"<{element}>{content}{''.join(tag(*child) for child in children.items())}</{element.split()[0]}>"


def device_description():
    services = "".join(
        tag("service", serviceType=kind, serviceId=path, SCPDURL="/service.xml", controlURL=path, eventSubURL="/events")
        for kind, path in ((IDLE_CONNECTION, "/idle"), (CONNECTION, "/control"))
    )
    inner = tag("device", deviceType="urn:schemas-upnp-org:device:WANDevice:1", UDN="uuid:2", serviceList=services)
    outer = tag("device", deviceType="urn:schemas-upnp-org:device:InternetGatewayDevice:1", deviceList=inner)
    return tag('root xmlns="urn:schemas-upnp-org:device-1-0"', outer)


def service_description():
    def arguments(names, direction):
        return "".join(tag("argument", name=f"New{n}", direction=direction, relatedStateVariable=n) for n in names)

    actions = "".join(
        tag("action", name=name, argumentList=arguments(given, "in") + arguments(answered, "out"))
        for name, (given, answered) in ACTIONS.items()
    )
    variables = "".join(
        tag('stateVariable sendEvents="no"', name=name, dataType=TYPES.get(name, "string"))
        for name in (*KEY, *ENTRY, "ExternalIPAddress")
    )
    return tag('scpd xmlns="urn:schemas-upnp-org:service-1-0"', actionList=actions, serviceStateTable=variables)


def envelope(content):
    return tag('s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"', tag("s:Body", content))


def fault(code):
    error = tag('UPnPError xmlns="urn:schemas-upnp-org:control-1-0"', errorCode=code, errorDescription="No")
    return 500, envelope(tag("s:Fault", detail=error))


def entry(host, port, description):
    return dict(zip(ENTRY, (str(port), host, "1", description, "0"), strict=True))


@dataclass
class StandInRouter(UpnpRequester):
    outside: str = OUTSIDE
    refuses: bool = False
    only_permanent: bool = False
    renews: bool = True
    overwrites: bool = False  # another machine's mapping, where it should report a conflict
    lists: bool = True  # its mappings, when asked about one
    mappings: dict = field(default_factory=dict)  # by their outside port

    async def async_http_request(self, request):
        status, body = self.answer("/" + request.url.rpartition("/")[2], request.body)
        return HttpResponse(status, {}, body)

    def answer(self, path, body):
        if path.endswith(".xml"):
            return 200, service_description() if path == "/service.xml" else device_description()
        call = ElementTree.fromstring(body)[0][0]
        kind, action = call.tag[1:].split("}")
        given = {argument.tag.removeprefix("New"): argument.text or "" for argument in call}
        outcome = {"ExternalIPAddress": "0.0.0.0"} if path == "/idle" else self._act(action, given)
        if isinstance(outcome, int):
            return fault(outcome)
        answered = {f"New{name}": value for name, value in outcome.items()}
        return 200, envelope(tag(f'u:{action}Response xmlns:u="{kind}"', **answered))

    def _act(self, action, given):
        """What it answers, or an error's code."""
        if action == "GetExternalIPAddress":
            return {"ExternalIPAddress": self.outside}
        assert (given["RemoteHost"], given["Protocol"]) == ("", "UDP")
        port = int(given["ExternalPort"])
        existing = self.mappings.get(port)
        if action == "GetSpecificPortMappingEntry":
            return existing if existing and self.lists else 714
        if action == "DeletePortMapping":
            return {} if self.mappings.pop(port, None) else 714
        if self.refuses:
            return 606
        if self.only_permanent and given["LeaseDuration"] != "0":
            return 725
        if existing and not (self.renews if existing["InternalClient"] == given["InternalClient"] else self.overwrites):
            return 718
        self.mappings[port] = {name: given[name] for name in ENTRY}
        return {}
