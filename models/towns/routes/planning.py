"""From clicks on the map to a route that can be raced, or to the reason why there is none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array
from models.towns.graph import graph_of
from models.towns.route_path import MAX_CLICKS, MAX_EXTENSION, MAX_LEGS, MAX_LENGTH, MIN_EXTENSION, RoutePath
from models.towns.site import Site

from .centre_line import STEP, meetings, smooth_line, tight_corners
from .joining import Chain, Click, Joiner, Snaps, Turn, snap_clicks
from .network import RaceNetwork, network_of
from .start_line import END_MARGIN, continuation, start_near
from .street_line import MIN_LAP, MIN_SPRINT, StreetLine, leg_numbers, line_of, race_length

DETOUR = 1.8  # times the straight lines between the clicks, beyond which a shorter route is looked for
STARTS = 4  # clicks, at most, from which the search for a circuit sets out
MAX_ATTEMPTS = 6  # each without the turns that spoilt those before it
FAULT_MARGIN = 12.0  # m short of a fault at which a lead-in or a run-out stops
TOO_TIGHT = "This corner is too tight to race round. Move a point, or add one to lead the route another way."
TOO_CLOSE = "The route runs into itself here. Move a point, or add one to lead it another way."
NO_POINTS = np.zeros((0, 3))


class Draft(NamedTuple):
    path: RoutePath | None  # None if there is a problem
    line: Array  # (n, 3) from the start to the finish, or as much as could be joined
    length: float  # m
    snapped: Array  # (k, 3) for each click, the place on a street that it was taken to mean
    problem: str = ""  # for the player
    trouble_at: Click | None = None


class Fault(NamedTuple):
    problem: str
    place: Click | None = None
    turns: frozenset[Turn] = frozenset()  # to do without, in another attempt


def plan_route(site: Site, clicks: Sequence[Click], closed: bool, name: str = "Route", forgiving: bool = True) -> Draft:
    """If it is `forgiving`, it spends more time on clicks that lead nowhere or a long way round."""
    network = network_of(site)
    rounded = tuple((round(float(x), 1), round(float(y), 1)) for x, y in np.clip(clicks, -site.size, site.size))
    snaps = snap_clicks(network, rounded[:MAX_CLICKS], closed)
    if problem := _problem_with_clicks(network, len(clicks), bool(snaps), closed):
        return Draft(None, NO_POINTS, 0.0, _nearest_places(snaps), problem)
    if not forgiving:
        return _joined(site, rounded, closed, name, snaps)
    exact = _most_direct(site, rounded, closed, name, snaps)
    if exact.path or not exact.trouble_at:
        return exact
    loose = _joined(site, rounded, closed, name, snap_clicks(network, rounded, closed, loosely=True), loosely=True)
    return loose if loose.path else exact


def _most_direct(site: Site, clicks: tuple[Click, ...], closed: bool, name: str, snaps: Snaps) -> Draft:
    """A circuit that goes a long way round is searched for again, beginning at other clicks.

    The search joins the clicks in order, and the streets that it takes early on can block the short way to a later one.
    """
    best = _joined(site, clicks, closed, name, snaps)
    if not closed:
        return best
    long_way_round = DETOUR * np.linalg.norm(np.diff([*clicks, clicks[0]], axis=0), axis=1).sum()
    for first in sorted({len(clicks) * step // STARTS for step in range(STARTS)} - {0}):
        if best.path and best.length < long_way_round:
            break
        another = _joined(site, clicks, closed, name, snaps, first=first)
        if another.path and (not best.path or another.length < best.length):
            best = another
    return best


def _joined(
    site: Site, clicks: tuple[Click, ...], closed: bool, name: str, snaps: Snaps, loosely: bool = False, first: int = 0
) -> Draft:
    """The search sets out from the click with the index `first`. The race starts by the first click all the same."""
    network, snapped = network_of(site), _nearest_places(snaps)
    banned: set[Turn] = set()
    refusals = []
    for _ in range(MAX_ATTEMPTS):
        chain = Joiner(network, [*snaps[first:], *snaps[:first]], closed, banned, loosely).best_chain()
        if first:
            chain = chain.begun_at([snap.point for snap in snaps[0]])
        result = _problem_with_chain(chain, snapped, closed) or path_along(network, chain, clicks, name)
        if isinstance(result, RoutePath):
            return draft_of(site, result)
        line = _line_between(*chain_line(network, chain))
        refusals.append(Draft(None, line, STEP * (len(line) - 1), snapped, result.problem, result.place))
        if result.turns <= banned:
            break
        banned |= result.turns
    # The later attempts took ways that the player did not ask for.
    return refusals[0]


def _nearest_places(snaps: Snaps) -> Array:
    return np.array([each[0].point.position for each in snaps]).reshape(-1, 3)


def draft_of(site: Site, path: RoutePath) -> Draft:
    """Raises FileError if the path is another town's."""
    streets = line_of(graph_of(site), path)
    length = race_length(streets, path)
    line = _line_between(streets, path.start, path.start + length)
    nearest = [np.linalg.norm(line[:, :2] - click, axis=1).argmin() for click in path.clicks]
    return Draft(path, line[::-1] if path.reverse else line, length, line[np.array(nearest, int)])


def _line_between(streets: StreetLine, first: float, last: float) -> Array:
    return streets.at(np.linspace(first, last, max(1, round((last - first) / STEP) + 1)))


def chain_line(network: RaceNetwork, chain: Chain) -> tuple[StreetLine, float, float]:
    """With the distances of its start and its end."""
    graph = network.graph
    line = StreetLine(graph, chain.legs, chain.closed)
    start = graph.progress(chain.legs[0], chain.start)
    if chain.closed:
        return line, start, start + line.length
    return line, start, line.length - graph.progress(chain.legs[-1].reversed(), chain.end)


def _problem_with_clicks(network: RaceNetwork, count: int, snapped: bool, closed: bool) -> str:
    if not network.graph.streets:
        return "This town has no streets."
    if not count:
        return "Put a point where the race is to start."
    if not snapped:
        return "No streets here make a loop. Try a sprint."
    if count == 1:
        return "Add a point for the circuit to pass." if closed else "Add a point for the finish."
    return f"A route can have {MAX_CLICKS} points at most." if count > MAX_CLICKS else ""


def _problem_with_chain(chain: Chain, snapped: Array, closed: bool) -> Fault | None:
    if chain.left_out:
        index = chain.left_out[0]
        problem = f"The route cannot pass point {index + 1} without crossing itself or turning back. Move or remove it."
        return Fault(problem, tuple(snapped[index, :2].tolist()))
    if closed and not chain.closed:
        return Fault(
            "There is no way back to the start without crossing the route. Move the last point, or try a sprint.",
            chain.end.position[:2],
        )
    return None


def path_along(network: RaceNetwork, chain: Chain, clicks: tuple[Click, ...], name: str) -> RoutePath | Fault:
    line, start, finish = chain_line(network, chain)
    if finish - start > MAX_LENGTH or len(chain.legs) > MAX_LEGS // 2:
        return Fault(f"The route is too long. The limit is {MAX_LENGTH / 1000:g} km.")
    if finish - start < (shortest := MIN_LAP if chain.closed else MIN_SPRINT):
        return Fault(f"The route is shorter than {shortest:.0f} m. Add a point further off.")
    if not chain.closed:
        return _sprint_along(network, chain, clicks, name)
    centre = smooth_line(line, 0.0, line.length)
    if fault := _fault_at(line, tight_corners(centre, line), np.concatenate(meetings(centre, line))):
        return fault
    return RoutePath(name=name, clicks=clicks, legs=leg_numbers(chain.legs), start=start_near(line, start))


def _sprint_along(network: RaceNetwork, chain: Chain, clicks: tuple[Click, ...], name: str) -> RoutePath | Fault:
    """Where the streets leave too little room beyond an end, that end moves in."""
    _, start, finish = chain_line(network, chain)
    legs = chain.legs + continuation(network, chain.legs)
    lead_in = continuation(network, [leg.reversed() for leg in reversed(legs)])
    line = StreetLine(network.graph, [*(leg.reversed() for leg in reversed(lead_in)), *legs], closed=False)
    added = sum(network.graph.lengths[leg.street] for leg in lead_in)
    start, finish = start + added, finish + added
    first, last = max(END_MARGIN, start - MAX_EXTENSION), min(line.length - END_MARGIN, finish + MAX_EXTENSION)
    centre = smooth_line(line, first, last)
    tight = tight_corners(centre, line)
    earlier, later = meetings(centre, line)
    # A lead-in or a run-out gives way to the race itself, and the run-out to the lead-in.
    touching = np.where((earlier < start) & (later < finish), earlier, later)
    faults = np.concatenate([tight, touching])
    first = faults[faults < start].max(initial=first - FAULT_MARGIN) + FAULT_MARGIN
    last = faults[faults > finish].min(initial=last + FAULT_MARGIN) - FAULT_MARGIN
    if fault := _fault_at(line, *(each[(first < each) & (each < last)] for each in (tight, touching))):
        return fault
    start, finish = max(start, first + MIN_EXTENSION), min(finish, last - MIN_EXTENSION)
    if finish - start < MIN_SPRINT:
        return Fault("There is no room here for a grid, a race and a place to stop. Add a point further off.")
    start, finish, before, after = (round(float(each), 1) for each in (start, finish, start - first, last - finish))
    legs_taken = leg_numbers(line.legs)
    return RoutePath(
        name=name, clicks=clicks, legs=legs_taken, start=start, finish=finish, lead_in=before, run_out=after
    )


def _fault_at(line: StreetLine, tight: Array, touching: Array) -> Fault | None:
    """It blames the junction nearest to each of those distances."""
    faults = tight if len(tight) else touching
    if not len(faults):
        return None
    junctions = np.abs(line.leg_ends - faults[:, None]).argmin(axis=1).tolist()
    turns = frozenset((line.legs[index], line.legs[(index + 1) % len(line.legs)]) for index in junctions)
    return Fault(TOO_TIGHT if len(tight) else TOO_CLOSE, tuple(line.at(faults[:1])[0, :2].tolist()), turns)
