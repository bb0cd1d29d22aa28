"""Times the device check against a bare program that launches one kernel. It needs a GPU."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from environments import BUILD, SOURCE  # noqa: E402

BARE = "__global__ void kernel() {}\nint main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n"


def seconds(*command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["CONDACUDA_CACHE_DIR"] = f"{folder}/cache"
    Path("bare.cu").write_text(BARE)
    seconds("nvcc", "-arch=native", "bare.cu", "-o", "bare")
    shutil.copytree(SOURCE / "examples/vector_add", "project")
    for name, command, option in [
        ("doctor", [BUILD / "bin/condacuda", "doctor"], "--device-check="),
        (
            "configure",
            ["cmake", "-Sproject", "-Bbuild", f"-DCondaCUDA_ROOT={BUILD}"],
            "-DCondaCUDA_DEVICE_CHECK=",
        ),
    ]:
        # The first round fills the cache.
        rounds = [
            (
                seconds("./bare"),
                seconds(*command, option + "REQUIRED") - seconds(*command, option + "OFF"),
            )
            for _ in range(12)
        ][1:]
        bare, check = map(statistics.median, zip(*rounds, strict=True))
        ratio = statistics.median(c / b for b, c in rounds)
        print(f"{name}: bare {bare:.3f} s, device check {check:.3f} s, median ratio {ratio:.2f}")
