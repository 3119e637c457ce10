"""The version of the computer's drivers, which is apart from that of the physics.

Raise it with any change to how they drive, their practised lines included. Lap times and ghosts do not depend on it.
Only `verify` does, since it drives a replay's rivals and its rolling start again.
"""

DRIVERS_VERSION = 2
