#!/usr/bin/env python3
"""Predicts each source of training runs from constants fitted without it, and sets the error band from the residuals.

It prints the table in docs/validation.md and draws its plot. A refit starts from the catalog's fit and is made on the
model linearised there; its predictions then come from the simulator itself.
"""
import constants
import matplotlib
import numpy as np
import problems
import solver
from matplotlib.figure import Figure
from solver import Array

BAND = (0.05, 0.95)


def weighted_quantile(values: Array, weights: Array, share: float) -> float:
    order = np.argsort(values)
    return float(values[order][np.searchsorted(np.cumsum(weights[order]), share * weights.sum())])


def plot(sources: list[str], measured: Array, fitted: Array, held_out: Array) -> None:
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    colours = matplotlib.colormaps["tab20"]
    for axes, residuals, title in zip(figure.subplots(1, 2), (fitted, held_out), ("Fitted on all sources", "Each source left out of the fit")):
        axes.plot([0.03, 300], [0.03, 300], color="0.6", linewidth=1)
        for number, source in enumerate(sorted(set(sources))):
            own = np.array(sources) == source
            axes.scatter(measured[own], (measured * np.exp(residuals))[own], s=12, color=colours(2 * number % 20 + number // 10), marker="os^Dv"[number % 5], label=source, linewidths=0)
        axes.set(xscale="log", yscale="log", xlabel="Measured step time (s)", ylabel="Predicted step time (s)", title=title)
    figure.legend(*axes.get_legend_handles_labels(), loc="center right", frameon=False)
    figure.get_layout_engine().set(rect=(0, 0, 0.84, 1))
    figure.savefig(problems.ROOT / "docs" / "validation.png", dpi=110)


def main() -> None:
    rows, problem = problems.runs()
    sources = [row["source"] for row in rows]
    points = list(range(len(rows)))
    values = {constant: constants.read(constant) for constant in constants.of_runs()}
    fitted = problem.residuals(values, points)
    slopes = solver.jacobian(problem, values, points, fitted)
    held_out = np.zeros(len(rows))
    print("| Source | Runs | Median error | Bias | Left out of the fit |\n|---|---|---|---|---|")
    for source in sorted(set(sources)):
        own = np.array(sources) == source
        refit = solver.linear_step(values, fitted[~own], slopes[~own], problem.weights[~own], reach=1e9)
        held_out[own] = problem.residuals(refit, list(np.flatnonzero(own)))
        errors, unseen = np.expm1(fitted[own]), np.expm1(held_out[own])
        print(f"| {source} | {own.sum()} | {np.median(np.abs(errors)):.1%} | {np.median(errors):+.1%} | {np.median(np.abs(unseen)):.1%} |")
    equal_sources = np.array([1 / sources.count(source) for source in sources])
    band = [weighted_quantile(np.exp(-held_out), equal_sources, share) for share in BAND]
    constants.write({constants.Constant("validation", ("step-time",), key, 1, 1): value for key, value in zip(("low", "high"), band)})
    print(f"Measured over predicted: {band[0]:.2f} to {band[1]:.2f}")
    plot(sources, problem.measured, fitted, held_out)


if __name__ == "__main__":
    main()
