#!/usr/bin/env python3
"""Fits the catalog's empirical constants to the published measurements in ../shared/data, and writes them back.

Fit in the order kernels, collectives, runs: each rests on those before it. The other stages rest on those three.
"""
import argparse

import constants
import numpy as np
import problems
import solver

STAGES = {
    "kernels": (constants.of_kernels, problems.kernels),
    "collectives": (constants.of_collectives, problems.collectives),
    "runs": (constants.of_runs, problems.runs),
    "serving": (constants.of_serving, problems.serving),
    "data-parallel": (constants.of_data_parallel, problems.data_parallel),
    "tpus": (constants.of_tpus, problems.tpus),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--from-priors", action="store_true", help="start from the priors, and not from the catalog")
    parser.add_argument("--without", metavar="SOURCE", help="fit from the priors without it, print its error, and write nothing")
    args = parser.parse_args()
    constants_of, problem_of = STAGES[args.stage]
    rows, problem = problem_of()
    start = {constant: constant.prior if args.from_priors or args.without else constants.read(constant) for constant in constants_of()}
    left_out = [point for point, row in enumerate(rows) if row["source"] == args.without]
    if args.without and not left_out:
        parser.error(f"the sources are {', '.join(sorted({row['source'] for row in rows}))}")
    values = solver.fit(problem, start, [point for point in range(len(rows)) if point not in left_out], args.rounds)
    if args.without:
        print(f"{args.without}, left out: median error in throughput {np.median(np.abs(np.expm1(-problem.residuals(values, left_out)))):.1%}")
        return
    constants.write(values)
    for constant, value in values.items():
        print(f"{','.join(constant.entries)} {constant.key}: {value:.3g} (prior {constant.prior:g})")


if __name__ == "__main__":
    main()
