#!/usr/bin/env python3
"""Fits the catalog's empirical constants to the published measurements in ../shared/data, and writes them back.

Fit in the order kernels, collectives, runs: each rests on those before it.
"""
import argparse

import constants
import problems
import solver

STAGES = {
    "kernels": (constants.of_kernels, problems.kernels),
    "collectives": (constants.of_collectives, problems.collectives),
    "runs": (constants.of_runs, problems.runs),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--from-priors", action="store_true", help="start from the priors, and not from the catalog")
    args = parser.parse_args()
    constants_of, problem_of = STAGES[args.stage]
    rows, problem = problem_of()
    start = {constant: constant.prior if args.from_priors else constants.read(constant) for constant in constants_of()}
    values = solver.fit(problem, start, list(range(len(rows))), args.rounds)
    constants.write(values)
    for constant, value in values.items():
        print(f"{','.join(constant.entries)} {constant.key}: {value:.3g} (prior {constant.prior:g})")


if __name__ == "__main__":
    main()
