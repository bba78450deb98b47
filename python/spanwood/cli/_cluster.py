"""spanwood cluster"""

from __future__ import annotations

import ast
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import click

from spanwood.cli import _options as shared
from spanwood.cli._options import option, section

if TYPE_CHECKING:
    from spanwood.cli._job import Job
    from spanwood.report import Report

#: The options that each method takes, besides -k. They are named as its estimator's arguments.
_TAKES = {
    "contact": ("metric", "p", "min_cluster_size", "reject"),
    "acmst": ("threshold", "n_neighbors", "min_cluster_size", "reject"),
    "single": ("threshold", "metric", "p", "rule"),
    "fuzzy": ("threshold", "similarity", "c", "rule"),
    "grey": ("threshold", "relation", "axis", "rho", "theta", "weights", "rule"),
    "spectral": ("laplacian", "n_neighbors", "axis", "rho", "random_state"),
}
#: The argument that is "precomputed" when a method is given each kind of matrix.
_MATRIX_ARGUMENT = {
    "distance": {"contact": "metric", "single": "metric"},
    "similarity": {"fuzzy": "similarity", "grey": "relation", "spectral": "affinity"},
}
_SCALES_ITSELF = ("fuzzy", "grey", "spectral")

_OPTIONS = section(
    "Clustering",
    option(
        "-m",
        "--method",
        choices=list(_TAKES),
        metavar="NAME",
        help="contact (default), acmst, single, fuzzy, grey or spectral.",
    ),
    option("-k", "--n-clusters", type=int, metavar="N", help="The number of clusters."),
    option(
        "-t",
        "--threshold",
        type=float,
        metavar="T",
        help="Cut at this λ (fuzzy, grey), distance (single) or affinity (acmst).",
    ),
    shared.SCALE,
    shared.METRIC,
    shared.POWER,
    shared.MATRIX,
    option("--reject", is_flag=True, default=None, help="Label noise -1 (contact, acmst)."),
    option("--min-cluster-size", type=int, metavar="N", help="For contact and acmst."),
    option("--n-neighbors", "--neighbors", type=int, metavar="N", help="For acmst and spectral."),
    option(
        "--rule",
        metavar="NAME",
        help="How single, fuzzy and grey choose a level: silhouette (default), gap, f or f_ratio.",
    ),
    option(
        "--similarity",
        metavar="NAME",
        help="For fuzzy: euclidean (default), manhattan, chebyshev, exp_manhattan, reciprocal, "
        "exponential, cosine, correlation, abs_correlation, dot, max_min, mean_min, geometric_min.",
    ),
    option("--c", "-c", type=float, metavar="C", help="For fuzzy: r = 1 - C × distance."),
    shared.RELATION,
    shared.RHO,
    shared.THETA,
    shared.WEIGHTS,
    shared.AXIS,
    option("--laplacian", metavar="NAME", help="random_walk (default), symmetric or unnormalized."),
    option("--random-state", "--seed", type=int, metavar="N", help="For spectral (0)."),
    option("--set", multiple=True, metavar="NAME=VALUE", help="Any other estimator argument."),
)
_EXAMPLES = """\b
Examples:
  spanwood cluster table.xlsx -o report.html
  spanwood cluster points.csv --method acmst -k 3 -o labels.csv
  spanwood cluster table.csv --method fuzzy --similarity max_min --language zh -o steps.xlsx
  spanwood cluster indicators.csv --method grey --threshold 0.8
  spanwood cluster fixes.csv --metric great_circle --reject --json
"""


@click.command(
    cls=shared.Command,
    params=[shared.FILE, *_OPTIONS, *shared.READING, *shared.OUTPUT],
    epilog=_EXAMPLES,
)
def cluster(**options: Any) -> None:
    """Group the rows of a table.

    FILE is CSV or other text, a workbook, ARFF, NPY, MAT or Parquet; - is standard input.
    Without -k or --threshold the number of clusters is chosen for you. The grey method groups
    the columns, unless you give --no-transpose.
    """
    from spanwood.cli._job import run

    run(options, _cluster)


def _cluster(job: Job) -> Report:
    from spanwood.cli._job import add_facts
    from spanwood.cli._scaling import prepare_points
    from spanwood.report import of_clustering

    options, _ = job.options, job.translate
    for argument, content in shared.PRECOMPUTED.items():
        if options[argument] == "precomputed":
            options["matrix"], options[argument] = content, None
    is_grey = options["method"] == "grey"
    if is_grey and options["truth"] not in (None, "none") and options["transpose"] is None:
        raise click.UsageError("grey groups the columns; to score the rows add --no-transpose")
    table = job.read(transpose=is_grey)
    kind = table.details.get("matrix")
    method = options["method"] or ("fuzzy" if kind == "similarity" else "contact")
    arguments = _arguments(method, kind, options)

    scaled, how = None, options["scale"]
    if method not in _SCALES_ITSELF or kind:
        scaled, how, reason = prepare_points(table, how, options["metric"], _)
    elif how != "auto":
        arguments["scale"] = None if how == "none" else how
    model = _estimator(method, arguments).fit(table.data if scaled is None else scaled)
    if method in _SCALES_ITSELF and not kind:
        how = getattr(model, "scale_", model.scale) or "none"
        reason = _(how)

    report = of_clustering(model, table, scaled=scaled, language=job.language)
    add_facts(report, table, [(_("Scaling"), reason)])
    report.settings["scale"] = how
    report.record["method"] = method
    return report


def _arguments(method: str, kind: str | None, options: dict[str, Any]) -> dict[str, Any]:
    """The estimator's arguments. An option that would be ignored is an error."""
    from spanwood.cli._job import given

    if options["metric"] == "euclidean" and method == "acmst":
        options["metric"] = None
    arguments = given(options, tuple(name for names in _TAKES.values() for name in names))
    for name in arguments:
        if name not in _TAKES[method]:
            takers = [other for other, names in _TAKES.items() if name in names]
            raise click.UsageError(
                f"--{name.replace('_', '-')} is for --method {' or '.join(takers)}, not {method}"
            )
    if kind is not None:
        if method not in (takers := list(_MATRIX_ARGUMENT[kind])):
            raise click.UsageError(f"a {kind} matrix needs --method {' or '.join(takers)}")
        name = _MATRIX_ARGUMENT[kind][method]
        if name in arguments:
            raise click.UsageError(f"--{name} does not apply to a matrix; see --matrix")
        arguments[name] = "precomputed"
    arguments |= {"n_clusters": options["n_clusters"], "n_jobs": options["jobs"]}
    return arguments | dict(map(_setting, options["set"]))


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.UsageError(f"--set takes NAME=VALUE, not {text}")
    try:
        return name.replace("-", "_"), ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name.replace("-", "_"), value


def _estimator(method: str, arguments: dict[str, Any]) -> Any:
    from spanwood.metrics import METHODS

    return resolve_name(METHODS[method])().set_params(**arguments)
