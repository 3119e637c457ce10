"""The finer tuning of a car, a class for each part. `VehicleSettings` holds one of each."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class BodyTuning:
    friction: float = 0.25  # against other bodies
    restitution: float = 0.3
    # Cornering force acts this share of the way from the centre of mass down to the road, so the car leans a little.
    roll_influence: float = 0.5
    # The two margins are part of the levelling assist.
    tipping_margin: float = 0.45  # share of the torque that would lift one side, which the tyres may give
    wheelie_margin: float = 0.65  # share of the torque that would lift an axle, which the tyres may give
    jump_speed: float = 6.5  # m/s
    impact_threshold: float = 0.5  # m/s of sudden change in velocity that counts as an impact


@dataclass(frozen=True, slots=True)
class TyreTuning:
    sliding_grip: float = 0.93  # share of the peak that is left far past it; near 1, so that slides build slowly
    locked_grip: float = 0.72  # share of the peak that is left to a wheel that has stopped turning
    rear_peak_slip: float = 0.8  # times the front's; a stiffer rear makes the car straighten itself
    load_sensitivity: float = 0.06  # share of the friction that is lost at twice the resting load
    # A tyre pushes the way that it leans. On loose ground its lower shoulder digs in instead, and pushes back.
    camber_stiffness: float = 1.0  # sideways force over load, for each rad of lean
    loose_camber_stiffness: float = -1.0  # the same, on loose ground
    # Four rays with a friction miss how sliding tyres scrub against a swing, so it is added, with or without assists.
    slide_damping: float = 1.1  # 1/s

    # On loose ground a sliding tyre piles up a wedge to push against, so part of its grip comes only with a slide.
    wedge_grip: float = 0.24  # share of the grip that the wedge gives
    front_wedge_slip: float = 1.8  # times the peak slip angle, at which a front tyre's wedge is whole
    rear_wedge_slip: float = 3.3  # times the peak slip angle, at which a rear tyre's wedge is whole
    max_loose_rear_grip: float = 1.03  # times the front's grip

    # A spinning tyre spends its grip on drive first. The further sideways it goes, the more is left for cornering.
    spin_drive_share: float = 0.95  # the most of the grip that drive takes, going straight
    sideways_spin_drive_share: float = 0.6  # the most of the grip that drive takes at `sideways_slip`
    sideways_slip: float = 1.3  # tangent of the slip angle
    wheelspin_speed: float = 9.0  # m/s that the tread gains when it is asked for twice its grip


@dataclass(frozen=True, slots=True)
class BrakeTuning:
    handbrake_release_time: float = 0.25  # s for locked wheels to spin back up
    parking_rate: float = 25.0  # 1/s at which a parked car's last motion dies away


@dataclass(frozen=True, slots=True)
class DrivetrainTuning:
    efficiency: float = 0.88
    flywheel: float = 0.0015  # times a gear ratio squared: the share of the car's mass that the spinning engine adds
    rev_response: float = 19.0  # 1/s at which the engine's revs follow the wheels
    launch_revs: float = 0.5  # share of the rev range at which the clutch slips, at full throttle
    reverse_delay: float = 0.25  # s on the brake at rest before the car backs up, so that a stop is a stop
    reverse_top_speed: float = 10.0  # m/s
    upshift_revs: float = 0.97  # share of the rev limit
    downshift_revs: float = 0.82  # share of the rev limit that the lower gear must stay under
    rolling_start_revs: float = 0.9  # share of the rev limit that a gear chosen for a speed must stay under
    skip_gears_revs: float = 0.3  # share of the rev limit; under it, as after a crash, one gear down is not enough
    gear_hold_time: float = 0.5  # s between automatic shifts


@dataclass(frozen=True, slots=True)
class BumpStopTuning:
    free_travel: float = 0.09  # m that a spring compresses from rest before it meets its stop
    full_compression: float = 0.06  # m into a stop at which it bears `full_load`
    full_load: float = 9.0  # times the car's weight
    damping_ratio: float = 0.5  # 1 is critical
    rebound_damping: float = 3.0  # times the damping on the way in, so that a stop gives back almost nothing
    min_load: float = 1.45  # times the car's weight; with less on the wheels, no stop can be touching


@dataclass(frozen=True, slots=True)
class WallTuning:
    # More than a mesh's own collision margin, or a car that runs along a wall still catches on its joints.
    standoff: float = 0.08  # m
    friction: float = 0.55  # m/s lost along a wall for each m/s that it pushes the car away
    bounce: float = 0.12  # share of the speed into a wall that comes back
    max_rebound: float = 2.5  # m/s; a harder blow only crumples the bodywork further
    # A blow on a corner swings the car towards lying along the wall. The corner crumples rather than swing it faster
    # than tyres that slow the swing at this rate would stop in time.
    swing_deceleration: float = 2.0  # rad/s²


@dataclass(frozen=True, slots=True)
class AirControlTuning:
    min_altitude: float = 0.35  # m under the wheels, which a flight must reach before the controls turn the car
    acceleration: float = 45.0  # rad/s²
    nose_up_rate: float = 0.22  # rad/s at full throttle; a little less than the dive that a ramp's lip gives
    nose_down_rate: float = 0.6  # rad/s at full brake
    steering_rate: float = 0.5  # rad/s at full steering
    trick_rate: float = 6.3  # rad/s with the handbrake held: one turn fits into the car's own jump
    rolling_steer: float = 0.5  # share of the steering from which a trick has no flip in it


@dataclass(frozen=True, slots=True)
class AssistTuning:
    # ABS and traction control protect this share of a tyre's cornering effort from the pedals.
    front_reserve: float = 0.8
    rear_reserve: float = 0.97
    loose_traction_reserve: float = 0.75  # under power on loose ground, at either axle

    counter_steer: float = 1.0  # rad added to the wheels for each rad of slide
    drift_counter_steer: float = 0.55  # less, while the driver steers into a drift, so that it lasts

    # Stability control turns the nose back towards the direction of travel, once a slide passes the allowed angle.
    allowed_slide: float = 0.08  # rad
    allowed_loose_slide: float = 0.36  # rad, on loose ground, where sliding is the quick way round
    allowed_drift_slide: float = 0.78  # rad, in a drift: about where the steering runs out
    # Whoever lets go of the wheel wants the car straight, so below this share of the lock less slide is allowed.
    hands_off_steering: float = 0.1
    stability_gain: float = 26.0  # rad/s² for each rad beyond the allowed slide
    stability_lookahead: float = 0.22  # s; reacting to where the slide is heading damps it
    max_stability_yaw: float = 7.0  # rad/s², about what braking one side of the car could give

    # On loose ground the steering asks for a slide, and the car is turned until it has it.
    loose_slide: float = 0.3  # rad at full lock
    loose_slide_min_steering: float = 0.55  # share of the lock at which it begins
    loose_slide_min_speed: float = 6.0  # m/s at which it begins
    loose_slide_full_speed: float = 12.0  # m/s from which all of it is given
    loose_slide_fade_speed: float = 25.0  # m/s above which it shrinks again
    loose_slide_gain: float = 12.0  # rad/s² for each rad that the slide falls short
    loose_slide_damping: float = 3.0  # 1/s
    max_loose_slide_yaw: float = 2.5  # rad/s²

    # A car that is nose-on to a wall cannot roll the way that it is steered, so it is turned on the spot.
    wall_escape_rate: float = 1.3  # rad/s at full throttle and full lock
    min_wall_escape_angle: float = 0.15  # rad between the car and the wall
    head_on_angle: float = 1.3  # rad between the car and the wall, from which it can be turned either way
    wall_escape_speed: float = 6.0  # m/s at which that has faded out

    drift_hold_time: float = 1.1  # s that a drift is allowed for, after the handbrake or the last correction
    drift_fade_time: float = 0.7  # s over which stability control then returns
    drift_link_time: float = 0.6  # s of grip that a drift outlasts, so that it can swing to the other side
    drift_correction: float = 0.15  # share of the steering's or the throttle's travel that counts as a correction

    hill_hold_cosine: float = 0.93  # of the steepest slope on which a car waits with no pedal down

    air_levelling: float = 9.0  # rad/s² for each rad of tilt
    air_damping: float = 5.0  # 1/s
    air_path_following: float = 0.4  # share of the flight path's slope that the nose follows
    air_nose_up: float = 0.1  # rad at full throttle; small, since most players never lift
    air_nose_down: float = 0.4  # rad at full brake
    air_yaw: float = 0.35  # rad at full steering
    air_yaw_gain: float = 5.0  # rad/s² for each rad
