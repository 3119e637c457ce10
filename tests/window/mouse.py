"""Works the editor with the real pointer."""

from math import cos, sin, tau


def move(game, spot):
    x, y = map(round, spot)
    game.xdotool("mousemove", "--window", game.window, x, y)
    return game.until(lambda now: abs(now["pointer"][0] - x) + abs(now["pointer"][1] - y) < 1)


def drag(game, *spots, button=1):
    move(game, spots[0])
    game.xdotool("mousedown", button)
    game.settled()
    for spot in spots[1:]:
        move(game, spot)
    game.xdotool("mouseup", button)
    return game.settled()


def click(game, target):
    """A spot, or the name of a button."""
    move(
        game, game.until(lambda now: target in now["buttons"])["buttons"][target] if isinstance(target, str) else target
    )
    game.xdotool("click", 1)
    return game.settled()


def bean(x, y, size, steps=30):
    """A loop as a hand might draw it: lopsided, and not quite meeting."""
    turns = [0.97 * tau * step / steps for step in range(steps + 1)]
    return [(x + size * 1.5 * cos(turn), y + size * (sin(turn) + 0.45 * cos(2 * turn))) for turn in turns]
