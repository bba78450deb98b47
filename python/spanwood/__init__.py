"""Clustering by spanning trees, fuzzy relations and grey relations.

Most names load on first use, so that importing the package stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spanwood._runtime import instruction_set, progress
from spanwood._validation import SpanwoodWarning

if TYPE_CHECKING:
    from spanwood import datasets as datasets
    from spanwood import fuzzy as fuzzy
    from spanwood import grey as grey
    from spanwood import metrics as metrics
    from spanwood import thresholds as thresholds
    from spanwood import tree as tree
    from spanwood.cluster._acmst import ACMST as ACMST
    from spanwood.cluster._contact_cut import ContactCut as ContactCut
    from spanwood.cluster._fuzzy import FuzzyClustering as FuzzyClustering
    from spanwood.cluster._grey import GreyClustering as GreyClustering
    from spanwood.cluster._grey_spectral import GreySpectralClustering as GreySpectralClustering
    from spanwood.cluster._single_linkage import SingleLinkage as SingleLinkage
    from spanwood.density import contact_degree as contact_degree
    from spanwood.density import point_density as point_density
    from spanwood.io import read_table as read_table
    from spanwood.tree import SpanningTree as SpanningTree
    from spanwood.tree import maximum_spanning_tree as maximum_spanning_tree
    from spanwood.tree import minimum_spanning_tree as minimum_spanning_tree

__version__ = "0.1.0"

_SUBMODULES = [
    "cluster",
    "io",
    "fuzzy",
    "grey",
    "thresholds",
    "datasets",
    "metrics",
    "plot",
    "reference",
    "report",
    "tree",
]
_MODULE_OF = {
    "ACMST": "cluster._acmst",
    "ContactCut": "cluster._contact_cut",
    "contact_degree": "density",
    "point_density": "density",
    "FuzzyClustering": "cluster._fuzzy",
    "GreyClustering": "cluster._grey",
    "SingleLinkage": "cluster._single_linkage",
    "GreySpectralClustering": "cluster._grey_spectral",
    "SpanningTree": "tree",
    "maximum_spanning_tree": "tree",
    "minimum_spanning_tree": "tree",
    "read_table": "io",
}
__all__ = ["SpanwoodWarning", "instruction_set", "progress"]
__all__ += [*_MODULE_OF, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"spanwood.{name}")
    if name in _MODULE_OF:
        globals()[name] = value = getattr(import_module(f"spanwood.{_MODULE_OF[name]}"), name)
        return value
    raise AttributeError(f"module 'spanwood' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
