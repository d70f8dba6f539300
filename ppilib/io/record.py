"""How a result came about: what every result file and report records."""

from __future__ import annotations

import json
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ppilib
from ppilib.complexes import Complexes
from ppilib.io.atomic import FilePath
from ppilib.locations import checksum
from ppilib.network import Network
from ppilib.ontology.gene_ontology import GeneOntology, check_go

# Rises when result files gain something. A column or key never changes its meaning.
LAYOUT = 2
PACKAGES = ("numpy", "scipy", "pandas", "numba")


def run_record(
    found: Complexes,
    network: Network | None,
    go: GeneOntology | None,
    inputs: Iterable[FilePath],
    options: Mapping[str, Any] | None,
) -> dict[str, Any]:
    """The method, parameters, versions, GO release and inputs, with no date, so runs repeat."""
    check_go(go)
    used_go = found.parameters.get("go")
    return table_record(
        found.method,
        found.parameters,
        inputs,
        network.account if network else (),
        options=dict(options or {}),
        go_release=go.release if go else used_go,
        go_use="detection" if used_go else "labels only" if go else None,
    )


def table_record(
    method: str,
    parameters: Mapping[str, Any],
    inputs: Iterable[FilePath],
    account: Iterable[str],
    **more: Any,
) -> dict[str, Any]:
    """The record of any result, such as a table of scores. `more` adds keys of its own."""
    versions = {name: version(name) for name in PACKAGES}
    return {
        "layout": LAYOUT,
        "method": method,
        "parameters": dict(parameters),
        **more,
        "versions": {"ppilib": ppilib.__version__, **versions, "python": platform.python_version()},
        "inputs": [_fingerprint(Path(path)) for path in inputs],
        "account": list(account),
    }


def as_json(record: Mapping[str, Any]) -> str:
    """A record as text, with NumPy's numbers as plain ones and anything else by its name."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return json.dumps(dict(record), indent=1, default=plain)


def input_files(inputs: Iterable[FilePath] | FilePath, *objects: object) -> list[Path]:
    """Each of `inputs`, and each file that one of the objects was read from, once."""
    sources = [path for each in objects for path in getattr(each, "sources", ())]
    named = inputs if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
    return list(dict.fromkeys(Path(path).absolute() for path in (*sources, *named)))


def _fingerprint(path: Path) -> dict[str, Any]:
    return {"file": path.name, "bytes": path.stat().st_size, "sha256": checksum(path)}
