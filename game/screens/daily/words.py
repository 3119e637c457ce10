"""What the game says about a daily road, a result and a streak."""

from datetime import UTC, date, datetime, time
from math import ceil

from game.race.laps import clock_text
from game.saves.daily import ONE_DAY, DailyResults
from models.tracks.daily.schedule import DayPlan, plan_day

MEDAL_EMOJI = {
    "platinum": "\N{GEM STONE}",
    "gold": "\N{FIRST PLACE MEDAL}",
    "silver": "\N{SECOND PLACE MEDAL}",
    "bronze": "\N{THIRD PLACE MEDAL}",
}
DOT = " \N{MIDDLE DOT} "


def date_text(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def conditions_text(plan: DayPlan) -> str:
    return f"{plan.time.title()}, {plan.weather}"


def countdown_text(now: datetime) -> str:
    midnight = datetime.combine(now.date() + ONE_DAY, time(), UTC)
    hours, minutes = divmod(ceil((midnight - now).total_seconds() / 60), 60)
    return f"Next in {hours} h {minutes} min" if hours else f"Next in {minutes} min"


def tomorrow_text(today: date) -> str:
    plan = plan_day(today + ONE_DAY)
    return f"Tomorrow: {plan.name}{DOT}{plan.character.label}"


def streak_text(results: DailyResults, today: date) -> str:
    if not (days := results.streak(today)):
        return "Finish today to start a streak"
    return f"{days}-day streak" if results.counts(today) else f"Drive today to keep your {days}-day streak"


def next_medal_text(seconds: float, medals: dict[str, float]) -> str:
    """How far a time is from the next medal up. `medals` has the best first."""
    missed = [(medal, limit) for medal, limit in medals.items() if limit < seconds]
    if not missed:
        return "The top medal"
    medal, limit = missed[-1]
    return f"{seconds - limit:.3f} s from {medal}"


def result_line(day: date, results: DailyResults, today: date) -> str:
    """One short line to post. That day must have a result."""
    result = results.on(day)
    assert result
    parts = [f"Tandem daily {day}", plan_day(day).name, clock_text(result.seconds)]
    if result.medal in MEDAL_EMOJI:
        parts.append(f"{MEDAL_EMOJI[result.medal]} {result.medal.title()}")
    if days := results.streak(today):
        parts.append(f"\N{FIRE} {days}-day streak")
    return DOT.join(parts)
