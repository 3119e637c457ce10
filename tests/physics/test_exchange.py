import sys
import threading

import numpy as np

from physics.exchange import Exchange


def test_a_reader_sees_nothing_until_it_is_published():
    buffer = Exchange(np.zeros(3), np.zeros(3)).state
    copy = buffer.new_copy()
    buffer.back[:] = 7
    assert buffer.read(copy).sequence == 0 and not copy.any()
    buffer.publish(1.5)
    buffer.back[:] = 9
    assert buffer.read(copy) == (1, 1.5) and (copy == 7).all()


def test_a_hammering_reader_never_sees_a_torn_snapshot():
    buffer = Exchange(np.zeros(1), np.zeros(20_000)).state
    done = threading.Event()

    def write():
        count = 0
        while not done.is_set():
            count += 1
            for part in np.split(buffer.back, 10):  # many chances to be interrupted
                part[:] = count
            buffer.publish(count)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    writer = threading.Thread(target=write)
    writer.start()
    try:
        copy, seen = buffer.new_copy(), set()
        while len(seen) < 500:
            stamp = buffer.read(copy)
            assert copy.min() == copy.max() == stamp.sequence == stamp.time
            seen.add(stamp.sequence)
    finally:
        done.set()
        writer.join()
        sys.setswitchinterval(interval)
