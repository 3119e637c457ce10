"""What is going on in an online game, in words."""

from collections.abc import Sequence
from math import ceil

from game.online.client.view import ChatLine, GameView
from game.online.protocol.messages import NoticeKind, Rules
from game.race.modes import RACE
from game.ui.palette import MUTED, WHITE, Rgba

MAX_NAMES = 2  # in a list; the rest are only counted

NOTICES: dict[NoticeKind, str] = {
    "joined": "{} joined.",
    "rejoined": "{} is back.",
    "left": "{} left.",
    "dropped": "{} lost the connection.",
    "removed": "The host removed {}.",
    "voted out": "{} was voted out.",
    "vote to remove": "There is a vote to remove {}. You can join it under Players.",
    "lap refused": "A lap by {} failed the server's checks, and does not count.",
    "fastest lap": "{} has the fastest lap.",
    "custom car refused": "Custom cars are off, so {} has a built-in one.",
    "track refused": "The server cannot use the track that {} added.",
    "chat too fast": "You are chatting too fast, so that was not sent.",
}


def chat_line(line: ChatLine) -> tuple[str, Rgba]:
    return (NOTICES[line.notice].format(line.name), MUTED) if line.notice else (f"{line.name}: {line.text}", WHITE)


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


def listed(names: Sequence[str]) -> str:
    if len(names) > MAX_NAMES + 1:
        names = [*names[:MAX_NAMES], f"{len(names) - MAX_NAMES} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def minutes_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(ceil(seconds), 60))


def rules_text(rules: Rules) -> str:
    if rules.mode == "race":
        parts = ["Race", counted(rules.laps or RACE.usual_laps or 1, "lap")]
        parts.append("contact" if rules.contact else "no contact")
        if rules.opponents:
            parts.append(counted(rules.opponents, f"{rules.difficulty} rival"))
    else:
        parts = ["Time attack", counted(rules.minutes, "minute")]
        if rules.laps:
            parts.append(counted(rules.laps, "lap"))
    if rules.custom_cars:
        parts.append("custom cars")
    return ", ".join(parts)


def next_round_text(view: GameView) -> str:
    series = view.settings.rules.series
    done = view.room.rounds_done
    return f"Round {done + 1 if done < series else 1} of {series}" if series > 1 else "Next round"


def lobby_wait(view: GameView, is_ready: bool, seconds_left: float | None) -> str:
    """`seconds_left` is until the round, once enough people are ready."""
    if wanted := view.room.players_wanted:
        if view.my_status.host:
            return "Invite a friend, or choose Start now"
        return f"Waiting for {counted(wanted, 'more player')}"
    late = [member.name for member, status in view.people if member.id != view.me and not status.ready]
    if not is_ready:
        late.insert(0, "you")
    if seconds_left is None and not late:
        return "Everyone is ready"
    if seconds_left is None:
        return f"Waiting for {listed(late)}" + (" to get ready" if len(late) <= MAX_NAMES else "")
    countdown = f"Starting in {max(1, ceil(seconds_left))}"
    if not late:
        return countdown
    if len(late) > 1:
        return f"{countdown}, or when all are ready"
    return f"{countdown}, or when {late[0]} {'is' if is_ready else 'are'} ready"


def loading_text(view: GameView) -> str:
    if view.track:
        return "Loading"
    if view.round and (town := view.round.track.town):
        return f"Fetching the town: {view.fetched * town.size / 1e6:.1f} of {town.size / 1e6:.1f} MB"
    return "Fetching the track from the server"


def start_wait(view: GameView) -> str:
    loading = [member.name for member, status in view.people if status.presence == "loading" and member.id != view.me]
    return f"Waiting for {listed(loading)}" if loading and view.start is None else "The race is about to start"
