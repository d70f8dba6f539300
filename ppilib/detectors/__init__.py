"""The table of detectors, and how to run one by name."""

from __future__ import annotations

import difflib
import inspect
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ppilib.errors import InputError

if TYPE_CHECKING:
    from ppilib.complexes import Complexes
    from ppilib.network import Network
    from ppilib.ontology.gene_ontology import GeneOntology

# A name from DETECTORS, "package.module:function", or the function itself.
Method = str | Callable[..., Any]


class Detector(NamedTuple):
    """What the command line and the notebooks need to know about a method."""

    title: str
    needs_baits: bool = False
    needs_count: bool = False
    is_fitted: bool = False  # Whether its numbers or rules were chosen by scores against CYC2008.


DETECTORS = {
    "cocomplex": Detector("cocomplex", is_fitted=True),
    "bgca": Detector("BGCA", needs_baits=True, is_fitted=True),
    "abc_ifc": Detector("ABC-IFC", needs_count=True),
    "ifc": Detector("IFC", needs_count=True),
    "fcm": Detector("FCM", needs_count=True),
    "mcl": Detector("MCL"),
    "clusterone": Detector("ClusterONE"),
    "mcode": Detector("MCODE"),
    "cfinder": Detector("CFinder"),
    "rrw": Detector("RRW"),
    "coach": Detector("COACH"),
    "codec": Detector("CODEC", needs_baits=True, is_fitted=True),
}


def find_detector(method: Method) -> Callable[..., Any]:
    """The function that `method` names."""
    if callable(method):
        return method
    if method.lower() in DETECTORS:
        return pkgutil.resolve_name(f"{__name__}.{method.lower()}:{method.lower()}")
    if ":" not in method:
        raise InputError(
            f"There is no method {method!r}. Choose from {', '.join(DETECTORS)}, "
            "or name your own as package.module:function."
        )
    try:
        function = pkgutil.resolve_name(method)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot load the detector {method!r}: {error}. Check the spelling, and that the "
            "module is installed or on PYTHONPATH."
        ) from error
    if not callable(function):
        raise InputError(f"{method!r} is no function. Name a detector as package.module:function.")
    return function


def labelled(methods: Method | Sequence[Method] | Mapping[str, Method]) -> dict[str, Method]:
    """One detector or several, as functions by label. An unlabelled one goes by its name."""
    if not isinstance(methods, Mapping):
        listed = [methods] if isinstance(methods, str) or callable(methods) else list(methods)
        if not all(isinstance(method, str) or callable(method) for method in listed):
            raise InputError("A method is a name or a function. Clusters need a label to go by.")
        names = [getattr(getattr(m, "func", m), "__name__", str(m)) for m in listed]
        if len(set(names)) < len(names):
            raise InputError("Two detectors have the same name. Label them: {label: detector}.")
        methods = dict(zip(names, listed, strict=True))
    return {label: find_detector(method) for label, method in methods.items()}


def takes_go(method: Method) -> bool:
    """Whether the detector has a `go` parameter."""
    return "go" in inspect.signature(find_detector(method)).parameters


def detect(
    network: Network,
    method: Method = "cocomplex",
    *,
    go: GeneOntology | None = None,
    **parameters: Any,
) -> Complexes:
    """Run any detector, a user's own included. `go` reaches only those that take it.

    Args:
        network: A Network or networkx graph.
        method: A name from `DETECTORS`, `package.module:function`, or a function. A user's
            detector takes the network first, and returns any collection of sets of names.
        go: Annotations, from `read_go`.
        **parameters: For the detector.

    Returns:
        The complexes, which record the method and its parameters.

    Example:
        >>> network = ppilib.Network.from_pairs(list("AABCDDE"), list("BCCDEFF"))
        >>> found = ppilib.detect(network, "mcl", inflation=3)
        >>> len(found), found.parameters
        (2, {'inflation': 3, 'min_size': 3})
    """
    # Imported late, so that the command line can list the methods without loading pandas.
    from ppilib.complexes import Complexes, as_sets
    from ppilib.network import as_network
    from ppilib.ontology.gene_ontology import check_go

    check_go(go)
    function = find_detector(method)
    name = method if isinstance(method, str) else getattr(method, "__name__", "own detector")
    signature = inspect.signature(function)
    arguments = {**parameters, "go": go} if go is not None and takes_go(function) else parameters
    try:
        signature.bind_partial(network, **arguments)
        signature.bind(network, **arguments)
    except TypeError as error:
        known = list(signature.parameters)[1:]
        unknown = [given for given in parameters if given not in known]
        close = difflib.get_close_matches(unknown[0], known, n=1) if unknown else []
        hint = f"Did you mean {close[0]}?" if close else f"It takes: {', '.join(known)}."
        raise InputError(f"{name}: {error}. {hint}") from None
    found = function(network, **arguments)
    if isinstance(found, Complexes):
        return found
    sets = as_sets(found, f"The result of {name}")
    if foreign := frozenset().union(*sets) - frozenset(as_network(network).proteins):
        raise InputError(
            f"{name} returned {min(map(repr, foreign))}, which is no protein of the network. "
            "A detector must return the network's own names, not their positions."
        )
    recorded = {**parameters, "go": go.release} if go and "go" in arguments else parameters
    return Complexes.from_sets(filter(None, sets), method=name, parameters=recorded)
