"""The controls in brief, shown over the first drive."""

from collections.abc import Callable

from input.bindings import Binding, Bindings
from input.player_input import PlayerInput

from .canvas import Pen
from .palette import PANEL
from .prompts import draw_prompts


def draw_controls_card(
    pen: Pen,
    bindings: Bindings,
    name_of: Callable[[Binding], str],
    player_input: PlayerInput,
    stunts: bool,
    levelling: bool,
    can_pause: bool = True,
    has_map: bool = False,
) -> None:
    """With `stunts`, it adds the controls of an arena, and those for tricks unless `levelling` rules them out."""

    def names(*actions: str) -> str:
        on_pad = player_input.active_pad is not None
        slots = [
            [binding for binding in bindings[action] if binding and (binding.kind != "key") == on_pad]
            for action in actions
        ]
        alternatives = list(zip(*slots, strict=False))
        max_shown = 2 if len(actions) > 1 else 1
        return "  or  ".join(" / ".join(map(name_of, alternative)) for alternative in alternatives[:max_shown])

    lines = [
        [(names("throttle", "brake"), "Go, brake")],
        [(names("left", "right"), "Steer")],
        [(names("handbrake"), "Handbrake, hop" if stunts else "Handbrake"), (names("reset"), "Reset")],
    ]
    if can_pause:
        lines.append([(names("rewind"), "Hold to rewind")])
    if has_map:
        lines.append([(names("map"), "Map")])
    lines.append([(names("camera"), "Camera"), (names("pause"), "Pause" if can_pause else "Menu")])
    if stunts:
        lines.append([(names("jump"), "Jump"), (names("door"), "Get out, get in")])
    if stunts and not levelling:
        lines += [
            [(names("handbrake"), "In the air, hold it with:")],
            [(names("throttle", "brake"), "Flip")],
            [(names("left", "right"), "Barrel roll")],
        ]
    pen = pen.group(26, 0.5 * pen.height - 104)
    behind = pen.group()
    width = max(
        draw_prompts(pen, 16, 34 + 33 * row, [prompt for prompt in line if prompt[0]]) for row, line in enumerate(lines)
    )
    behind.box(0, 0, width + 18, 24 + 33 * len(lines), PANEL, 12)
