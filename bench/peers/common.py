"""What the peers' scripts share: their input, their output, and how they are timed."""

import json
import statistics
import sys
import time

import numpy as np


def request():
    """Returns the object given to runPeer. A Margin matrix arrives as a two-dimensional array."""

    def revive(value):
        if value.keys() == {"file", "dtype"}:
            return np.fromfile(value["file"], dtype=value["dtype"])
        if {"rows", "columns", "values"} <= value.keys():
            return value["values"].reshape(value["rows"], value["columns"])
        return value

    return json.load(sys.stdin, object_hook=revive)


def answer(value):
    print(json.dumps(value))


def timed(action, max_runs=5, budget=3):
    """Returns the median seconds of up to `max_runs` runs. It starts no more once `budget` seconds have gone."""
    times = []
    while len(times) < max_runs and sum(times) < budget:
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_bytes():
    if sys.platform == "win32":
        return None
    import resource  # Windows has no such module.

    # On Linux, ru_maxrss would include the memory of the process that started this one.
    try:
        with open("/proc/self/status") as status:
            return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
