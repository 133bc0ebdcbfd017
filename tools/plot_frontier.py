#!/usr/bin/env python3
"""Draws DeepSeek's serving frontier on GB200, B200 and H200 beside measured points: plot_frontier.py SERVING.csv PICTURE.png

RACKTWIN names the program. Run it from the project's root.
"""
import csv
import json
import os
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

Point = tuple[float, float]  # A user's tokens a second, and a GPU's.

# By the table's name of the GPU.
SYSTEMS = {"gb200": ("GB200 NVL72, fp4", "{nodes: 18, node: gb200-nvl72}", "fp4"),
           "b200-sxm-180gb": ("8 x B200, fp4", "{nodes: 1, node: hgx-b200}", "fp4"),
           "h200-sxm-141gb": ("8 x H200, fp8", "{nodes: 1, node: hgx-h200}", "fp8")}


def predicted(cluster: str, precision: str) -> list[Point]:
    command = [os.environ.get("RACKTWIN", "racktwin"), "layout", "scenarios/serving-frontier.yaml", "--json", "--top", "100",
               "--set", f"cluster={cluster}", "--set", f"jobs.0.precision={precision}"]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [(1 / point["next_token_s"], point["output_tokens_per_s_per_gpu"]) for point in found["layouts"]]


def measured(rows: list[dict[str, str]], gpu: str, precision: str) -> list[Point]:
    wanted = {"model": "deepseek-v3-671b", "software": "tensorrt-llm", "gpu": gpu, "precision": precision}
    return [(1 / float(row["tpot_s"]), float(row["output_tokens_per_s"]) / int(row["gpus"])) for row in rows
            if wanted.items() <= row.items() and row["sweep"].endswith("1k1k")]


def plot(rows: list[dict[str, str]]) -> Figure:
    figure = Figure(figsize=(7.5, 4.6), layout="constrained")
    axes = figure.subplots()
    for gpu, (label, cluster, precision) in SYSTEMS.items():
        line, = axes.plot(*zip(*predicted(cluster, precision)), label=label)
        axes.plot(*zip(*measured(rows, gpu, precision)), "o", markersize=4, color=line.get_color())

    axes.set(yscale="log", xlabel="A user's tokens a second", ylabel="Output tokens a second a GPU",
             title="DeepSeek-R1, 1k in and 1k out: predicted lines, measured dots")
    axes.legend(frameon=False)
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with Path(sys.argv[1]).open(newline="", encoding="utf-8") as table:
        plot(list(csv.DictReader(table))).savefig(sys.argv[2], dpi=110)
