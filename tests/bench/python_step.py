"""Times the step of library_step.cpp from Python."""
import pathlib
import statistics
import sys
import time

import racktwin

EXAMPLE = pathlib.Path(__file__).parents[2] / "scenarios" / "llama3-70b.yaml"
DESIGNS = 200
TARGET_MS = 4.0


def step_ms(design: int) -> float:
    start = time.perf_counter()
    racktwin.step(EXAMPLE, set={"cluster.power_cap": f"{500 + design} W"})
    return 1e3 * (time.perf_counter() - start)


median = statistics.median(step_ms(design) for design in range(DESIGNS))
print(f"| library, that step from Python | {median:.3g} ms | | {TARGET_MS:g} ms{'' if median <= TARGET_MS else ' MISSED'} |")
sys.exit(median > TARGET_MS)
