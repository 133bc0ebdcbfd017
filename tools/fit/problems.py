"""The published measurements as fitting problems. Their scenarios are built by the scoring tools beside the data."""
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, Callable

import constants
import numpy as np
from constants import Constant
from solver import Array, Problem, Values

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT.parent / "shared" / "tools"), str(ROOT / "tools")]

import score_runs  # noqa: E402
import score_workloads  # noqa: E402
import scoring  # noqa: E402

Row = dict[str, str]

# The catalog entries that a GPU's runs rest on, beyond its own.
BUILDS_ON = {
    "a100-sxm-40gb": ("a100-sxm-80gb", "dgx-a100"),
    "a100-sxm-80gb": ("dgx-a100",),
    "h100-sxm-80gb": ("dgx-h100",),
    "h100-hbm2e-96gb": ("h100-sxm-80gb", "dgx-h100"),
    "h200-sxm-141gb": ("h100-sxm-80gb", "dgx-h100"),
    "gh200": ("dgx-h100", "quad-gh200"),
    "b200-sxm-180gb": ("dgx-b200",),
    "gb200": ("b200-sxm-180gb", "dgx-b200", "gb200-nvl72"),
    "v100-sxm-16gb": ("v100-sxm-32gb",),
    "dgx-2": ("v100-sxm-32gb",),
}


def table(name: str) -> list[Row]:
    rows: list[Row] = scoring.read_table(scoring.DATA / name)
    return rows


def problem_of(rows: list[Row], measured: list[float], weights: list[float], times: Callable[[list[Row]], list[float]]) -> Problem:
    def predict(values: Values, points: list[int]) -> Array:
        with tempfile.TemporaryDirectory() as catalog:
            constants.write(values, Path(catalog))
            os.environ["RACKTWIN_CATALOG"] = catalog
            return np.array(times([rows[point] for point in points]))

    def touches(constant: Constant, point: int) -> bool:
        row = rows[point]
        used = {"nccl", row["gpu"], *BUILDS_ON.get(row["gpu"], ()), row.get("software"), row.get("fabric")}
        return not used.isdisjoint(constant.entries)

    return Problem(np.array(measured), np.array(weights), predict, touches)


def by_command(rows: list[Row], command_of: Callable[[Row], tuple[Any, ...]], flag: str, item_of: Callable[[Row], str]) -> list[float]:
    """Asks once for all the rows that share a command."""
    groups = defaultdict(list)
    for position, row in enumerate(rows):
        groups[json.dumps(command_of(row))].append(position)

    def ask(command: str) -> Any:
        return scoring.call(*json.loads(command), flag, ",".join(item_of(rows[position]) for position in groups[command]))["rows"]

    times = [0.0] * len(rows)
    for positions, answers in zip(groups.values(), scoring.in_parallel(ask, list(groups))):
        for position, answer in zip(positions, answers):
            times[position] = answer["time_s"]
    return times


def kernel_command(row: Row) -> tuple[Any, ...]:
    scenario = {"cluster": {"node": {"gpu": row["gpu"]}}}
    if "kernel" not in row:
        return ("gemm", scenario, "--precision", row["precision"])
    flags = {"--bidirectional": row["causal"] == "false", "--backward": row["pass"] == "fwd_bwd", "--portable": row["kernel"] == "fa2"}
    return ("attention", scenario, *(flag for flag, wanted in flags.items() if wanted))


def attention_heads(row: Row) -> int:
    """The FlashAttention charts hold 16,384 tokens of width 2,048."""
    if row["batch"]:
        return int(row["batch"]) * int(row["heads"])
    return 16384 // int(row["seq_len"]) * 2048 // int(row["head_dim"])


def kernels() -> tuple[list[Row], Problem]:
    def shape(row: Row) -> str:
        return f"{attention_heads(row)}x{row['seq_len']}x{row['head_dim']}" if "kernel" in row else f"{row['m']}x{row['n']}x{row['k']}"

    def seconds(row: Row) -> float:
        if "kernel" not in row:
            return float(row["time_us"]) / 1e6
        flops = 4 * attention_heads(row) * int(row["seq_len"]) ** 2 * int(row["head_dim"])
        return flops * (0.5 if row["causal"] == "true" else 1) * (3.5 if row["pass"] == "fwd_bwd" else 1) / float(row["tflops"]) / 1e12

    # One source times the quantisation of its inputs along with each fp8 product, which training pays for separately.
    rows = [row for row in table("gemm.csv") if not (row["precision"] == "fp8" and row["source"].startswith("aic"))] + table("attention.csv")
    return rows, problem_of(rows, [seconds(row) for row in rows], [0.5] * len(rows), lambda chosen: by_command(chosen, kernel_command, "--shapes", shape))


def collectives() -> tuple[list[Row], Problem]:
    def command(row: Row) -> tuple[Any, ...]:
        return ("collective", scoring.cluster_of(row, int(row["nodes"])), "--op", row["collective"])

    def part(row: Row) -> tuple[str, bool]:
        return row["run"], int(row["size_bytes"]) >= 64 << 20

    rows = table("collectives.csv")
    sizes = Counter(map(part, rows))
    weights = [(2 if row["nodes"] == "1" else 4) / sizes[part(row)] for row in rows]
    measured = [float(row["time_us"]) / 1e6 for row in rows]
    return rows, problem_of(rows, measured, weights, lambda chosen: by_command(chosen, command, "--sizes", lambda row: row["size_bytes"]))


def step_times(rows: list[Row], scenario_of: Callable[[Row], Any] = score_runs.scenario_of) -> list[float]:
    def run(part: list[Row]) -> list[str]:
        lines = "".join(json.dumps(scenario_of(row)) + "\n" for row in part)
        done = subprocess.run([ROOT / "build/bin/racktwin_step_times"], input=lines, stdout=subprocess.PIPE, text=True, check=True)
        return done.stdout.splitlines()

    halves = scoring.in_parallel(run, [rows[0::2], rows[1::2]])
    return [float(halves[position % 2][position // 2].split()[0]) for position in range(len(rows))]


def runs() -> tuple[list[Row], Problem]:
    """A source's weight grows as the root of its size, since its rows share its quirks."""
    rows = table("training_runs.csv")
    sizes = Counter(row["source"] for row in rows)
    weights = [3 / sizes[row["source"]] ** 0.5 for row in rows]
    return rows, problem_of(rows, [float(row["step_time_s"]) for row in rows], weights, step_times)


def of_cases(cases: list[score_workloads.Case]) -> tuple[list[Row], Problem]:
    """A case's figure and its step time are tied by its scenario, so one run tells what step time was measured."""
    scenarios = {case.id: case.scenario for case in cases}
    rows = []
    measured = []
    for case, job in zip(cases, scoring.in_parallel(score_workloads.simulate, cases)):
        node = case.scenario["cluster"]["node"]
        rows.append({"id": case.id, "source": case.group, "gpu": node if isinstance(node, str) else node["gpu"], "software": job["software"]})
        measured.append(job["step_time_s"] * (case.measured / job[case.key]) ** (1 if case.key == "duration_s" else -1))
    sizes = Counter(case.group for case in cases)
    weights = [3 / sizes[case.group] ** 0.5 for case in cases]
    return rows, problem_of(rows, measured, weights, lambda chosen: step_times(chosen, lambda row: scenarios[row["id"]]))


def serving() -> tuple[list[Row], Problem]:
    return of_cases(score_workloads.serving_cases())


def data_parallel() -> tuple[list[Row], Problem]:
    return of_cases(score_workloads.data_parallel_cases())


def tpus() -> tuple[list[Row], Problem]:
    return of_cases(score_workloads.tpu_cases())
