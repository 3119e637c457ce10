"""`python -m benchmarks.usage ARGUMENTS` runs Python with them, and prints what that used, as JSON. It needs Linux.

A process's peak memory starts from its parent's, so this one imports nothing large.
"""

import json
import resource
import subprocess
import sys
from time import perf_counter


def main() -> None:
    started = perf_counter()
    result = subprocess.run([sys.executable, *sys.argv[1:]], capture_output=True, text=True, check=False)
    seconds, usage = perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    report = {
        "seconds": round(seconds, 2),
        "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": round(usage.ru_maxrss * 1024 / 1e6),
        "status": result.returncode,
        "last_line": (result.stderr if result.returncode else result.stdout).strip().rpartition("\n")[2],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
