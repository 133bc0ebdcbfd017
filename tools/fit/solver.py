"""A robust Gauss-Newton fit of the logarithms of some constants, with priors."""
import sys
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np
from constants import Constant

Array = np.ndarray[Any, np.dtype[np.float64]]
Values = dict[Constant, float]

STEP = 0.02
ROBUST_SCALE = 0.04


@dataclass
class Problem:
    """`predict` gives the times of the listed points. `touches` tells whether a constant can change a point."""

    measured: Array
    weights: Array
    predict: Callable[[Values, list[int]], Array]
    touches: Callable[[Constant, int], bool]

    def residuals(self, values: Values, points: list[int]) -> Array:
        return np.array(np.log(self.predict(values, points) / self.measured[points]))


def jacobian(problem: Problem, values: Values, points: list[int], residuals: Array) -> Array:
    columns = np.zeros((len(points), len(values)))
    for column, (constant, value) in enumerate(values.items()):
        rows = [row for row, point in enumerate(points) if problem.touches(constant, point)]
        if rows:
            moved = problem.residuals(values | {constant: value * np.exp(-STEP)}, [points[row] for row in rows])
            columns[rows, column] = (residuals[rows] - moved) / STEP
    return columns


def linear_step(values: Values, residuals: Array, slopes: Array, weights: Array, reach: float) -> Values:
    """Minimises a Cauchy loss on the linearised model, moving no logarithm by much more than `reach` deviations."""
    logs = np.log(list(values.values()))
    spreads = np.array([constant.spread for constant in values])
    from_prior = logs - np.log([constant.prior for constant in values])
    step = np.zeros(len(values))
    for _ in range(50):
        robust = weights / (ROBUST_SCALE**2 + (residuals + slopes @ step) ** 2)
        normal = slopes.T @ (robust[:, None] * slopes) + np.diag((1 + 1 / reach**2) / spreads**2)
        step = -np.linalg.solve(normal, slopes.T @ (robust * residuals) + from_prior / spreads**2)
    step = np.clip(step, -0.7, 0.7)
    return {constant: min(float(value), constant.highest) for constant, value in zip(values, np.exp(logs + step))}


def cost(values: Values, residuals: Array, weights: Array) -> float:
    prior = sum((np.log(value / constant.prior) / constant.spread) ** 2 for constant, value in values.items())
    return float(weights @ np.log1p((residuals / ROBUST_SCALE) ** 2) + prior)


def fit(problem: Problem, values: Values, points: list[int], rounds: int) -> Values:
    weights = problem.weights[points]
    residuals = problem.residuals(values, points)
    for _ in range(rounds):
        slopes = jacobian(problem, values, points, residuals)
        for reach in (2.0, 0.3, 0.05):
            trial = linear_step(values, residuals, slopes, weights, reach)
            after = problem.residuals(trial, points)
            if cost(trial, after, weights) < cost(values, residuals, weights):
                values, residuals = trial, after
                break
        print(f"cost {cost(values, residuals, weights):.1f}, median error {np.median(np.abs(residuals)):.1%}", file=sys.stderr)
    return values
