"""The medal rule of release 0.2.0, whose physics was version 1. It must stay the same when today's medals change."""

from collections.abc import Mapping

MEDAL_FACTORS = {"gold": 1.03, "silver": 1.11, "bronze": 1.24}  # times the autopilot's flying lap


def earned_medal(key: str, lap_ms: int, autopilot_laps: Mapping[str, float]) -> str:
    """The medal's name, or "" if the lap won none or release 0.2.0 never timed the autopilot there.

    `autopilot_laps` is the "seconds" of medals.json.
    """
    lap = autopilot_laps.get(f"{key}-1", 0.0)
    return next((medal for medal, factor in MEDAL_FACTORS.items() if 0 < lap_ms / 1000 <= round(lap * factor, 1)), "")
