"""spanwood tree"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from spanwood.cli import _options as shared
from spanwood.cli._options import option, section

if TYPE_CHECKING:
    from spanwood.cli._job import Job
    from spanwood.report import Report

_OPTIONS = section(
    "The tree",
    shared.SCALE,
    shared.METRIC,
    shared.POWER,
    shared.MISSING_CODES,
    shared.MATRIX,
    option(
        "--min-samples",
        type=int,
        metavar="N",
        help="Use mutual reachability, as HDBSCAN does with this min_samples.",
    ),
)
_EXAMPLES = """\b
Examples:
  spanwood tree points.csv -o edges.csv
  spanwood tree towns.xlsx --metric great_circle -o tree.html
  spanwood tree alleles.tsv --metric hamming --missing-codes 0 -o tree.nwk
  spanwood tree roads.csv --metric edges -o tree.graphml
  spanwood tree similarities.csv --matrix similarity -o tree.png
"""


@click.command(
    cls=shared.Command,
    params=[shared.FILE, *_OPTIONS, *shared.READING, *shared.OUTPUT],
    epilog=_EXAMPLES,
)
def tree(**options: Any) -> None:
    """Find the exact spanning tree of a table's rows.

    Points and distances give the minimum tree, and similarities the maximum tree. With
    --metric edges, each row is an edge: a source, a target and a weight. The tree can also be
    written as Newick (.nwk) or GraphML (.graphml).
    """
    from spanwood.cli._job import run
    from spanwood.report import TREE_SUFFIXES

    run(options, _tree, TREE_SUFFIXES)


def _tree(job: Job) -> Report:
    from spanwood.cli._job import add_facts, given
    from spanwood.cli._scaling import prepare_points
    from spanwood.report import of_tree
    from spanwood.tree import maximum_spanning_tree, minimum_spanning_tree

    options, _ = job.options, job.translate
    if options["metric"] == "precomputed":
        options["matrix"], options["metric"] = options["matrix"] or "distance", None
    if options["metric"] == "edges":
        if options["scale"] not in ("auto", "none"):
            raise click.UsageError("--scale does not apply to edges")
        options["scale"] = "none"
        table = job.read(names=False, truth=False)
    else:
        table = job.read()
    kind = table.details.get("matrix")
    settings = given(options, ("metric", "p", "min_samples"))
    if unused := [
        name for name in settings if kind and (kind, name) != ("distance", "min_samples")
    ]:
        raise click.UsageError(f"--{unused[0].replace('_', '-')} does not apply to a {kind} matrix")
    scaled, how, reason = prepare_points(
        table, options["scale"], options["metric"], _, has_distances=True
    )
    settings.setdefault("metric", "precomputed" if kind else "euclidean")

    data = (table.data if scaled is None else scaled).set_axis(table.distinct_names())
    if kind == "similarity":
        found = maximum_spanning_tree(data, n_jobs=options["jobs"])
    else:
        found = minimum_spanning_tree(data, **settings, n_jobs=options["jobs"])
    report = of_tree(found, table, scaled=scaled, metric=settings["metric"], language=job.language)
    if not kind:
        add_facts(report, table, [(_("Scaling"), reason), (_("Metric"), _(settings["metric"]))])
    report.settings = settings | {"scale": how}
    return report
