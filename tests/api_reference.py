"""Write docs/api.md from the docstrings: `python tests/api_reference.py`."""

import inspect
import pkgutil
import re
import textwrap
from functools import cached_property
from pathlib import Path

from ppilib.batch.pages import anchor

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
PACKAGES = ["ppilib", "ppilib.datasets", "ppilib.plots", "ppilib.training", "ppilib.batch"]
# Public names that no package above exports, most of them for the notebooks' plain versions.
INNER = [
    "ppilib.detectors.fcm.c_means",
    "ppilib.detectors.fcm.spectral_embedding",
    "ppilib.detectors.fuzzy.modules.Modules",
    "ppilib.detectors.fuzzy.modules.adjacency_rows",
    "ppilib.detectors.fuzzy.objective.Objective",
    "ppilib.evaluation.benchmark.HUMAN",
    "ppilib.evaluation.benchmark.YEAST",
    "ppilib.evaluation.benchmark.marks",
    "ppilib.evaluation.intervals.ledger",
    "ppilib.locations.bundled",
    "ppilib.ontology.terms.Term",
    "ppilib.progress.progress",
]
# Each name stands under the first topic that its source file belongs to.
TOPICS = {
    "Reading and writing": ("io", "errors"),
    "Networks, complexes and measurements": ("network", "complexes", "measurements"),
    "Scoring and comparing pull-downs": ("scoring", "quality", "comparison"),
    "Finding complexes": ("detectors",),
    "Gene Ontology": ("ontology",),
    "Measures and benchmarks": ("evaluation",),
    "Reports and figures": ("report", "plots"),
    "Data sets": ("datasets", "locations"),
    "Fitting cocomplex": ("training",),
    "Notebooks": ("batch", "progress"),
}
# A constant has no docstring of its own.
CONSTANTS = {
    "ppilib.DETECTORS": ("detectors", "The detectors that `detect` knows by name."),
    "ppilib.evaluation.benchmark.YEAST": ("evaluation", "The benchmark's seven yeast networks."),
    "ppilib.evaluation.benchmark.HUMAN": ("evaluation", "The benchmark's two human networks."),
    "ppilib.plots.PALETTE": ("plots", "Eight colours that colour-blind readers can tell apart."),
    "ppilib.plots.GREY": ("plots", "The colour of edges and of controls."),
}
INTRODUCTION = """# API reference

Every public name of the package. Bad input raises [`InputError`](#ppilibinputerror), with a
message that names the cause and the remedy.

The tests run every example, except the lines marked `+SKIP`, which need a download.
The examples assume `import ppilib`, with NumPy, pandas and networkx as
`np`, `pd` and `nx`, and pathlib's `Path`. A name of this page that stands without its prefix is to
be imported first, as in `from ppilib import mcl`.

This page is made from the docstrings by `make api`. To change it, change them.
"""
LISTS = {"Args": "Parameters", "Attributes": "Attributes"}


def public_names():
    """Each public object by the name under which it is imported."""
    names = [f"{p}.{name}" for p in PACKAGES for name in pkgutil.resolve_name(p).__all__]
    named = {name: resolve(name) for name in sorted(names + INNER, key=by_depth)}
    return {name: value for name, value in named.items() if not inspect.ismodule(value)}


def by_depth(name):
    return name.count("."), name.lower()


def resolve(name):
    module, _, attribute = name.rpartition(".")
    return getattr(pkgutil.resolve_name(f"{module}:"), attribute)


def members(owner):
    """The public methods and properties that a class defines itself."""
    kinds = (property, cached_property, classmethod, staticmethod)
    return {
        name: getattr(owner, name)
        for name, value in (vars(owner) if inspect.isclass(owner) else {}).items()
        if not name.startswith("_") and (inspect.isfunction(value) or isinstance(value, kinds))
    }


def sections(value):
    """A docstring as (heading, text) pairs, in which running text has the heading ""."""
    parts = re.split(r"(?m)^([A-Z]\w+):\n((?: {4}.*\n|\n)*)", (inspect.getdoc(value) or "") + "\n")
    pairs = [("", parts[0])]
    for heading, text, following in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        pairs += [(heading, textwrap.dedent(text)), ("", following)]
    return [(heading, text.strip("\n")) for heading, text in pairs if text.strip()]


def parameters(value):
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return []
    return [p for p in inspect.signature(value).parameters.values() if p.name != "self"]


def gaps(value, is_member=False):
    """What a docstring lacks. The example of a class serves its methods too."""
    found = dict(sections(value))
    listed = "\n".join(found.get(heading, "") for heading in LISTS)
    described = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^([*\w, ]+):", listed))))
    wanted = [p.name for p in parameters(value) if not p.name.startswith("_")]
    lacking = [f"parameter {name}" for name in wanted if name not in described]
    gives = (
        callable(value) and inspect.isroutine(value) and inspect.signature(value).return_annotation
    )
    # Of a method without parameters, the first line says what it gives.
    if gives and gives != "None" and (wanted or not is_member) and "Returns" not in found:
        lacking.append("Returns")
    if not is_member and ">>>" not in found.get("Example", ""):
        lacking.append("Example")
    return lacking if found else ["docstring"]


def all_gaps():
    """By name, for every name that has any."""
    found = {}
    for name, value in public_names().items():
        if name not in CONSTANTS:
            found[name] = gaps(value)
            found |= {f"{name}.{n}": gaps(member, True) for n, member in members(value).items()}
    return {name: lacking for name, lacking in found.items() if lacking}


class Named(str):
    """A default value, shown as this text."""

    __repr__ = str.__str__


def signature(name, value):
    if not callable(value) or not (inspect.isroutine(value) or "Args" in dict(sections(value))):
        return ""
    plain = []
    for parameter in parameters(value):
        default = parameter.default
        if inspect.isroutine(default):
            default = Named(default.__name__)
        plain.append(parameter.replace(annotation=parameter.empty, default=default))
    call = f"{name.rpartition('.')[2]}{inspect.Signature(plain)}"
    return f"```python\n{textwrap.fill(call, 96, subsequent_indent='    ')}\n```\n\n"


def markdown(heading, text):
    if heading in LISTS:
        items = re.sub(r"(?m)^([*\w, ]+):", lambda m: f"- `{m[1].replace(', ', '`, `')}`:", text)
        return f"**{LISTS[heading]}**\n\n{re.sub(r'(?m)^ +', '  ', items)}"
    if heading == "Example":
        return f"```pycon\n{text}\n```"
    # Outside code, a formula's * and < must not be read as markup.
    pieces = re.split(r"(`[^`]*`|(?m:^ {4}.*$))", text)
    pieces[::2] = [re.sub(r"([*<$])", r"\\\1", piece) for piece in pieces[::2]]
    return f"**{heading}.** " * bool(heading) + "".join(pieces)


def entry(name, value, level=3):
    title = f"{'#' * level} `{name}`\n\n"
    if name in CONSTANTS:
        return title + CONSTANTS[name][1] + "\n"
    text = "\n\n".join(markdown(*section) for section in sections(value))
    short = name.rpartition(".")[2]
    own = [entry(f"{short}.{n}", member, 4) for n, member in members(value).items()]
    return "\n".join([f"{title}{signature(name, value)}{text}\n", *own])


def page():
    topics = {topic: {} for topic in TOPICS}
    for name, value in public_names().items():
        home = CONSTANTS[name][0] if name in CONSTANTS else value.__module__.split(".")[1]
        topics[next(t for t, homes in TOPICS.items() if home in homes)][name] = value
    contents, entries = ["| Topic | Names |", "|---|---|"], []
    for topic, named in topics.items():
        links = (f"[`{name.removeprefix('ppilib.')}`](#{anchor(name)})" for name in named)
        contents.append(f"| [{topic}](#{anchor(topic)}) | {', '.join(links)} |")
        entries += [f"## {topic}\n", *(entry(name, value) for name, value in named.items())]
    return "\n".join([INTRODUCTION, *contents, "", *entries])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    for name, lacking in all_gaps().items():
        print(f"{name} lacks: {', '.join(lacking)}")
