"""Times `inspect` on one library against cuobjdump, and on a folder. It asserts no speed.

python tests/benchmark/inspect_speed.py CONDACUDA CUOBJDUMP LIBRARY FOLDER
"""

import statistics
import subprocess
import sys
import time


def measure(*command):
    """The median of five runs after one that fills the page cache, and the peak memory."""
    times = []
    for _ in range(6):
        started = time.perf_counter()
        run = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True
        )
        times.append(time.perf_counter() - started)
    seconds = statistics.median(times[1:])
    print(f"{seconds:.3f} s, {int(run.stderr.split()[-1]) / 1024:.0f} MiB: {' '.join(command)}")
    return seconds


probe, cuobjdump, library, folder = sys.argv[1:]
ours = measure(probe, "inspect", "--gpus", "9.0", library)
print(f"{measure(cuobjdump, '--list-elf', library) / ours:.0f} times faster")
measure(probe, "inspect", "--gpus", "9.0", folder)
