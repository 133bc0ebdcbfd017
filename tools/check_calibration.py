#!/usr/bin/env python3
"""Fits profiles to part of the published measurements in ../shared/data, and scores them on the rest."""
import csv
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any, Callable

sys.path.append(str(Path(__file__).resolve().parents[2] / "shared" / "tools"))

import scoring  # noqa: E402

Row = dict[str, str]


def grouped(table: str, key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in scoring.read_table(scoring.DATA / table):
        groups[key(row)].append(row)
    return groups


def errors(fitted: list[Row], scenario: Any, scored: list[Row], predict: Callable[[Any, list[Row]], list[float]]) -> float:
    """The median error on `scored` of a profile fitted to `fitted`."""
    with tempfile.TemporaryDirectory() as folder:
        table, cluster, profile = (Path(folder) / name for name in ("table.csv", "cluster.yaml", "profile.yaml"))
        with table.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(fitted[0]))
            writer.writeheader()
            writer.writerows(fitted)
        cluster.write_text(json.dumps(scenario))
        subprocess.run([scoring.RACKTWIN, "calibrate", "fit", table, "--scenario", cluster, "--out", profile], check=True, stdout=subprocess.DEVNULL)
        times = predict(("--set", f"cluster.calibration={profile}"), scored)
    return median(abs(time * 1e6 / float(row["time_us"]) - 1) for time, row in zip(times, scored))


def cluster_of(rows: list[Row]) -> Any:
    return scoring.cluster_of(rows[0], int(rows[0]["nodes"]))


def collective_times(flags: Any, rows: list[Row]) -> list[float]:
    sizes = ",".join(row["size_bytes"] for row in rows)
    return [row["time_s"] for row in scoring.call("collective", cluster_of(rows), "--op", rows[0]["collective"], "--sizes", sizes, *flags)["rows"]]


def gemm_times(flags: Any, rows: list[Row]) -> list[float]:
    def time(row: Row) -> float:
        shape = f"{row['m']}x{row['n']}x{row['k']}"
        return float(scoring.call("gemm", {"cluster": {"node": row["gpu"]}}, "--precision", row["precision"], "--shapes", shape, *flags)["rows"][0]["time_s"])

    return list(scoring.in_parallel(time, rows))


def main() -> None:
    runs = {name: rows for name, rows in grouped("collectives.csv", lambda row: row["run"]).items() if len(rows) >= 4}
    halves = scoring.in_parallel(lambda rows: errors(rows[::2], cluster_of(rows), rows[1::2], collective_times), list(runs.values()))
    above = {name: f"{error:.1%}" for name, error in zip(runs, halves) if error > 0.06}
    print(f"Every other size, {len(halves)} sweeps: median {median(halves):.1%}; above 6%: {above}")
    across = []
    for name, rows in runs.items():
        for other, others in runs.items():
            same_cluster = all(rows[0][key] == others[0][key] for key in ("source", "gpu", "gpus_per_node", "collective"))
            if same_cluster and other != name and int(rows[0]["nodes"]) >= 4:
                large = [row for row in others if int(row["size_bytes"]) >= 64 << 20]
                across.append(errors(rows, cluster_of(rows), large, collective_times))
                print(f"{name} predicts {other}: {across[-1]:.1%}")
    print(f"Other node counts, {len(across)} pairs: median {median(across):.1%}; {sum(error <= 0.08 for error in across)} within 8%")
    for name, rows in grouped("gemm.csv", lambda row: f"{row['source']} {row['gpu']}").items():
        if len(rows) >= 6:
            print(f"{name}, half of {len(rows)} GEMMs: {errors(rows[::2], {'cluster': {'node': rows[0]['gpu']}}, rows[1::2], gemm_times):.1%}")


if __name__ == "__main__":
    main()
