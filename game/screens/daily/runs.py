"""Which drives are runs on a daily road, and which of those count for the streak."""

from datetime import date, datetime, timedelta

from game.race.config import RaceConfig
from game.race.modes import TIME_TRIAL
from game.saves.daily import ONE_DAY
from models.cars.spec import load_car
from models.tracks.circuit import track_digest
from models.tracks.daily.generator import daily_source, day_of_source
from models.tracks.daily.schedule import plan_day
from models.tracks.reading import parse_track

# A drive that was begun on its day may finish this long after midnight.
MIDNIGHT_GRACE = timedelta(minutes=10)


def day_driven(race: RaceConfig, today: date) -> date | None:
    """The day whose road this is a lone person's time trial on, in its car and its weather.

    A road that came in a replay or a code does not say its date, so it is recognised only on its day and the next.
    """
    is_one_run = race.mode is TIME_TRIAL and race.laps in (None, 1) and race.start_at is None
    if not is_one_run or len(race.entrants) != 1 or not race.people:
        return None
    for day in filter(None, (day_of_source(race.track.source), today, today - ONE_DAY)):
        plan = plan_day(day)
        # The name is compared first, to spare every other drive from laying out a road.
        if (
            day <= today
            and race.track.name.startswith(plan.name)
            and race.entrants[0].car.digest == load_car(plan.car).digest
            and race.track.digest == track_digest(parse_track(daily_source(day))[0])
        ):
            return day
    return None


def is_on_the_day(day: date, begun: datetime, finished: datetime) -> bool:
    return finished.date() == day or begun.date() == day == (finished - MIDNIGHT_GRACE).date()
