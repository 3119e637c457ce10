"""What the tests run as other processes: `python -m tests.online.hosting.programs NAME ARGUMENT...`.

Each prints its state as JSON whenever that changes.
"""

import json
import sys
import time
from contextlib import closing

from game.online.client.client import Client
from game.online.network.invite import Invite
from game.online.network.quic import QuicClient
from game.online.protocol.messages import TOKEN_BYTES, CarChoice, Join, Rules
from models.catalogue import TrackChoice


def watch(state):
    shown = None
    while True:
        if (now := state()) != shown:
            print(json.dumps(shown := now), flush=True)
        time.sleep(0.02)


def connect(invite, name="Guest"):
    endpoint = QuicClient(invite.addresses, invite.fingerprint)
    return Client(endpoint, time.perf_counter, Join(name, invite.secret, name.encode().ljust(TOKEN_BYTES), CarChoice()))


def guest(invite, name):
    client = connect(Invite.parse(invite), name)

    def state():
        client.update()
        return {"in": client.view is not None, "parting": client.parting and client.parting.text}

    watch(state)


def host(access, reach):
    from game.online.hosting.hosted_game import HostedGame

    def state():
        game.poll()
        return {"invite": game.invite and game.invite.text, "reach": game.reach, "failure": game.failure}

    with closing(HostedGame("Zoë's game", Rules(), [TrackChoice("coast")], access, reach == "internet")) as game:
        watch(state)


def browser():
    from game.online.network.discovery import LocalGames

    with closing(LocalGames()) as found:
        watch(lambda: [game._replace(invite=game.invite.text)._asdict() for game in found.games])


def audited(*arguments):
    """Runs a command, and then prints every host that any of its sockets was bound to, or aimed at."""
    from game.cli.commands import main

    hosts = set()

    def note(event, details):
        if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"):
            hosts.add(details[1][0])

    sys.addaudithook(note)
    status = main(arguments)
    print(json.dumps({"hosts": sorted(hosts), "ShowBase": "direct.showbase.ShowBase" in sys.modules}))
    sys.exit(status)


def short_lived(*arguments):
    """Runs a command whose announcements last for three seconds."""
    from game.cli.commands import main
    from game.online.network import discovery

    discovery.LIFETIME_SECONDS, discovery.REPEAT_SECONDS = 3, 1.0
    main(arguments)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
