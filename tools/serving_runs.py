#!/usr/bin/env python3
"""Prints a part of the latencies in serving.csv, for `racktwin validate` and `calibrate catalog`.

Every third sweep, in the order of their names, is kept aside from the fit. Throughput follows from the latencies, so it is left out.
"""
import argparse
import csv
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("part", choices=["fitted", "kept-aside"])
    arguments = parser.parse_args()
    with arguments.table.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["input_len"]]

    kept_aside = set(sorted({row["sweep"] for row in rows})[1::3])
    writer = csv.DictWriter(sys.stdout, list(rows[0]))
    writer.writeheader()
    for row in rows:
        if (row["sweep"] in kept_aside) == (arguments.part == "kept-aside"):
            writer.writerow(row | {"source": f"{row['source']}, {row['software']}", "output_tokens_per_s": ""})


if __name__ == "__main__":
    main()
