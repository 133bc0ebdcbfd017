"""A digital twin and capacity planner for GPU clusters.

A scenario is a path, or a dict with the keys of a scenario file. `set` overrides dotted keys, as `--set` does, and
`catalog` lists folders of your own presets. Answers are what the command line prints with `--json`. Bad input raises
InputError, and Ctrl-C stops any call.
"""
from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Optional, Union

from . import _core
from ._core import InputError

__all__ = ["InputError", "check", "fit", "layout", "plan", "reconcile", "run", "step", "sweep", "validate"]
__version__ = _core.version

Path = Union[str, "os.PathLike[str]"]
Paths = Union[Path, Sequence[Path]]
Scenario = Union[Path, Mapping[str, Any]]
Settings = Optional[Mapping[str, Any]]
Json = dict[str, Any]


def _plain(value: Any) -> Any:
    """What JSON lacks: paths, other mappings, and NumPy's numbers and arrays."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"racktwin: {value!r} cannot be a scenario's value; give text, a number, a list or a dict")


def _written(value: Any) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _overrides(settings: Settings) -> list[str]:
    """Text stands as it would after `--set`, so "{tensor: 8}" is a section."""
    return [f"{key}={value if isinstance(value, str) else _written(value)}" for key, value in (settings or {}).items()]


def _listed(axes: Settings) -> list[str]:
    """Text stands as it would after `--vary`, so "8..64:8" is a range."""
    def values(given: Any) -> str:
        if isinstance(given, str):
            return given
        is_many = isinstance(given, Iterable) and not isinstance(given, Mapping)
        return ",".join(map(_written, given if is_many else [given]))

    return [f"{key}={values(given)}" for key, given in (axes or {}).items()]


def _path(path: Path | None) -> str:
    return "" if path is None else os.fspath(path)


def _paths(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, (str, os.PathLike)) else [os.fspath(path) for path in paths]


def _folders(catalog: Paths | None) -> list[str] | None:
    return None if catalog is None else _paths(catalog)


def _source(scenario: Scenario, settings: Settings, catalog: Paths | None) -> _core.Source:
    if isinstance(scenario, Mapping):
        return _core.Source(_written(scenario), True, _overrides(settings), _folders(catalog))
    return _core.Source(os.fspath(scenario), False, _overrides(settings), _folders(catalog))


def _workers(workers: int | None) -> int:
    return _core.available_cores() if workers is None else workers


def _answer(text: bytes) -> Json:
    answer: Json = json.loads(text)
    return answer


def run(scenario: Scenario, set: Settings = None, *, out: Path | None = None, sensitivity: bool = False,
        catalog: Paths | None = None) -> Json:
    """Simulates a scenario. A design that cannot be built is an answer too, with `feasible` false."""
    return _answer(_core.run(_source(scenario, set, catalog), _path(out), sensitivity))


def check(scenario: Scenario, set: Settings = None, *, catalog: Paths | None = None) -> list[str]:
    """The warnings that need no simulation."""
    warnings: list[str] = json.loads(_core.check(_source(scenario, set, catalog)))
    return warnings


def step(scenario: Scenario, set: Settings = None, *, job: str | int = "", catalog: Paths | None = None) -> Json:
    """One step of a job alone on its cluster, without faults, the scheduler or the facility."""
    return _answer(_core.step(_source(scenario, set, catalog), str(job)))


def layout(scenario: Scenario, set: Settings = None, *, job: str | int = "", only: Settings = None, top: int = 10,
           catalog: Paths | None = None) -> Json:
    """Ranks a job's layouts, or gives a serving job's frontier, under `layouts`.

    `only` narrows the search, as in {"tensor": [4, 8]}.
    """
    return _answer(_core.layout(_source(scenario, set, catalog), str(job), _listed(only), top))


def sweep(scenario: Scenario | Sequence[Scenario], vary: Settings = None, set: Settings = None, *, out: Path | None = None,
          replicas: int = 0, workers: int | None = None, catalog: Paths | None = None) -> list[Json]:
    """Runs every combination of the values in `vary`, and returns the rows of results.csv, ready for pandas.DataFrame.

    With `out` the finished runs are kept there, and the same call resumes.
    """
    scenarios = [scenario] if isinstance(scenario, (str, os.PathLike, Mapping)) else scenario
    sources = [_source(each, set, catalog) for each in scenarios]
    with tempfile.TemporaryDirectory() as scratch:
        table = _answer(_core.sweep(sources, _listed(vary), _path(out) or scratch, replicas, _workers(workers)))

    rows = [dict(zip(table["columns"], row)) for row in table["rows"]]
    if all(row["status"] == "invalid" for row in rows):
        raise InputError(f"racktwin: no point can run: {rows[0]['reason']}")
    return rows


def plan(scenario: Scenario, set: Settings = None, *, out: Path | None = None, workers: int | None = None,
         catalog: Paths | None = None) -> Json:
    """Finds the designs that meet the goals of the scenario's `plan` block, under `front`. `out` gets the report."""
    return _answer(_core.plan(_source(scenario, set, catalog), _path(out), _workers(workers)))


def fit(files: Paths, scenario: Scenario, out: Path, set: Settings = None, *, op: str = "", gpus: int = 0,
        workers: int | None = None, catalog: Paths | None = None) -> Json:
    """Fits the scenario's hardware to measurements, and writes the profile to `out`."""
    return _answer(_core.fit(_source(scenario, set, catalog), _paths(files), _path(out), op, gpus, _workers(workers)))


def reconcile(scenario: Scenario, files: Paths, set: Settings = None, *, meter: str = "", out: Path | None = None,
              catalog: Paths | None = None) -> Json:
    """Sets telemetry beside the scenario's run. With `out`, it fits the gaps and writes that profile."""
    return _answer(_core.reconcile(_source(scenario, set, catalog), _paths(files), meter, _path(out)))


def validate(tables: Paths, set: Settings = None, *, profile: Path | None = None, workers: int | None = None,
             catalog: Paths | None = None) -> Json:
    """Scores the catalog, or a profile, against tables of measurements."""
    return _answer(_core.validate(_paths(tables), _path(profile), _overrides(set), _folders(catalog), _workers(workers)))
