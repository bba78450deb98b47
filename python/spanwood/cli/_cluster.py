"""spanwood cluster"""

from __future__ import annotations

import ast
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import click

from spanwood.cli import _options as shared
from spanwood.cli._options import option, section
from spanwood.metrics import METHODS

if TYPE_CHECKING:
    from spanwood.cli._job import Job
    from spanwood.report import Report

#: These options are the arguments of the same names, for the estimators that have them.
_ARGUMENTS = (
    *("n_clusters", "threshold", "metric", "p", "min_cluster_size", "min_samples", "reject"),
    *("n_neighbors", "rule", "similarity", "c", "relation", "axis", "rho", "theta", "weights"),
    *("laplacian", "random_state"),
)
#: An estimator takes a kind of matrix if it has one of these arguments to set to "precomputed".
_MATRIX_ARGUMENTS = {"distance": {"metric"}, "similarity": {"similarity", "relation", "affinity"}}

_OPTIONS = section(
    "Clustering",
    option(
        "-m",
        "--method",
        choices=list(METHODS),
        metavar="NAME",
        help=f"One of {', '.join(METHODS)}. The first is the default.",
    ),
    option("-k", "--n-clusters", type=int, metavar="N", help="The number of clusters."),
    option(
        "-t",
        "--threshold",
        type=float,
        metavar="T",
        help="Cut at this λ (fuzzy, grey), distance (single, ward) or affinity (acmst).",
    ),
    shared.SCALE,
    shared.METRIC,
    shared.POWER,
    shared.MISSING_CODES,
    shared.MATRIX,
    option("--reject", is_flag=True, default=None, help="Label noise -1 (contact, acmst)."),
    option("--min-cluster-size", type=int, metavar="N", help="For contact, acmst and hdbscan."),
    option("--min-samples", type=int, metavar="N", help="For hdbscan."),
    option("--n-neighbors", "--neighbors", type=int, metavar="N", help="For acmst and spectral."),
    option(
        "--rule",
        metavar="NAME",
        help="How single, fuzzy and grey choose a level: auto, silhouette, gap, f or f_ratio.",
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
    option("--random-state", "--seed", type=int, metavar="N", help="For spectral and kmeans (0)."),
    option("--set", multiple=True, metavar="NAME=VALUE", help="Any other estimator argument."),
)
_EXAMPLES = """\b
Examples:
  spanwood cluster table.xlsx -o report.html
  spanwood cluster table.xlsx --with-data -o clustered.xlsx
  spanwood cluster points.csv --method acmst -k 3 -o labels.csv
  spanwood cluster table.csv --method fuzzy --similarity max_min --language zh -o steps.xlsx
  spanwood cluster indicators.csv --method grey --threshold 0.8
  spanwood cluster fixes.csv --metric great_circle --reject --json
"""


@click.command(
    cls=shared.Command,
    params=[shared.FILE, *_OPTIONS, *shared.READING, *shared.ROW_OUTPUT],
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
    from spanwood.cli._sequences import settle_grey_arguments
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

    if is_grey and not kind:
        settle_grey_arguments(arguments, table, options["scale"])

    scaled, how = None, options["scale"]
    scales_itself = "scale" in _parameters(method) and not kind
    if not scales_itself:
        has_distances = method in ("single", "hdbscan")
        scaled, how, reason = prepare_points(table, how, options["metric"], _, has_distances)
    elif how != "auto":
        arguments["scale"] = None if how == "none" else how
    X = (table.data if scaled is None else scaled).set_axis(table.distinct_names())
    model = _estimator(method).set_params(**arguments).fit(X)
    if scales_itself:
        how = model.describe().scaling
        reason = _(how)

    report = of_clustering(model, table, scaled=scaled, language=job.language)
    add_facts(report, table, [(_("Scaling"), reason)])
    report.settings["scale"] = how
    report.record["method"] = method
    return report


def _arguments(method: str, kind: str | None, options: dict[str, Any]) -> dict[str, Any]:
    """The estimator's arguments. An option that would be ignored is an error."""
    from spanwood.cli._job import given

    if options["metric"] == "euclidean" and "metric" not in _parameters(method):
        options["metric"] = None
    arguments = given(options, _ARGUMENTS)
    for name in arguments:
        if name not in _parameters(method):
            flag = "-k" if name == "n_clusters" else "--" + name.replace("_", "-")
            raise click.UsageError(f"{flag} is for --method {_takers({name})}, not {method}")
    if kind is not None:
        if not (names := _MATRIX_ARGUMENTS[kind] & _parameters(method)):
            takers = _takers(_MATRIX_ARGUMENTS[kind])
            raise click.UsageError(f"a {kind} matrix needs --method {takers}")
        (name,) = names
        if name in arguments:
            raise click.UsageError(f"--{name} does not apply to a matrix; see --matrix")
        arguments[name] = "precomputed"
    return arguments | {"n_jobs": options["jobs"]} | dict(map(_setting, options["set"]))


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.UsageError(f"--set takes NAME=VALUE, not {text}")
    try:
        return name.replace("-", "_"), ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name.replace("-", "_"), value


def _estimator(method: str) -> Any:
    return resolve_name(METHODS[method])()


def _parameters(method: str) -> set[str]:
    return set(_estimator(method).get_params())


def _takers(arguments: set[str]) -> str:
    """The methods that have any of these arguments."""
    return " or ".join(method for method in METHODS if arguments & _parameters(method))
