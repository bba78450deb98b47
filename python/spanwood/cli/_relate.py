"""spanwood relate"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from spanwood.cli import _options as shared
from spanwood.cli._options import option, section

if TYPE_CHECKING:
    from spanwood._base import Translator
    from spanwood.cli._job import Job
    from spanwood.io import Table
    from spanwood.report import Report

_OPTIONS = section(
    "The analysis",
    option(
        "-r",
        "--reference",
        metavar="NAMES",
        multiple=True,
        help="The column or row to compare the others with; or several, as a,b.",
    ),
    option("--cost", metavar="NAMES", multiple=True, help="Indicators in which less is better."),
    option(
        "--target",
        metavar="NAME=BEST",
        multiple=True,
        help="An indicator that is best at a value (pH=7) or within an interval (oxygen=6:9).",
    ),
    option(
        "--scale",
        default="auto",
        metavar="HOW",
        help="auto (default), none, initial, mean, max, min, interval or zero_start.",
    ),
    shared.AXIS,
    shared.RELATION,
    shared.RHO,
    shared.THETA,
    shared.WEIGHTS,
)
_EXAMPLES = """\b
Examples:
  spanwood relate harvests.xlsx --reference yield -o report.html
  spanwood relate series.csv --reference GDP,income --scale initial --cost unemployment
  spanwood relate suppliers.csv --cost price,delay --weights 0.5,0.3,0.2
  spanwood relate wells.csv --weights entropy --target pH=7 --target oxygen=6:9
"""


@click.command(
    cls=shared.Command,
    params=[shared.FILE, *_OPTIONS, *shared.READING, *shared.ROW_OUTPUT],
    epilog=_EXAMPLES,
)
def relate(**options: Any) -> None:
    """Rank by grey relational degree.

    With --reference, rank the other columns (or rows) by how closely they follow it. Without,
    rank the rows against an ideal row that is best in every column. The default is Deng's degree.
    """
    from spanwood.cli._job import run

    run(options, _relate)


def _relate(job: Job) -> Report:
    from spanwood import grey
    from spanwood.cli import _sequences as sequences
    from spanwood.cli._job import add_facts, given
    from spanwood.report import of_relation

    options = job.options
    for name in () if options["reference"] else given(options, ("axis", "theta")):
        raise click.UsageError(f"--{name} does not apply without --reference")
    targets = sequences.parse_targets(options["target"])
    named = [*sequences.names_in(options["cost"]), *targets]
    # A reference is always a name, whereas digits may give an indicator by its number.
    keep = [name for name in (*options["cost"], *targets) if name.strip("0123456789,-")]
    table = job.read(truth=False, keep=[*options["reference"], *keep])
    references = _find_references(table, options["reference"], options["transpose"])
    sequences.name_by_period(table)

    settings = {"relation": "deng", "rho": 0.5, "scale": options["scale"]}
    settings |= given(options, ("relation", "rho", "theta", "weights", "axis"))
    if references:
        _settle_scaling(settings, table, references, named)
    elif settings["scale"] == "auto":
        settings["scale"] = "interval"
    settings["scale"] = None if settings["scale"] == "none" else settings["scale"]
    indicators = table.data.index if settings.get("axis") == 1 else table.data.columns
    settings["cost"] = sequences.labels_named(options["cost"], indicators)
    if targets:
        settings["target"] = sequences.by_label(targets, indicators)
    if isinstance(settings.get("weights"), dict):
        settings["weights"] = sequences.by_label(settings["weights"], table.data.columns)

    reference = references[0] if len(references) == 1 else references or None
    if references:
        is_reference = table.data.index.isin(references)
        rows, others = table.data.loc[references], table.data[~is_reference]
        analysis = grey.relate(rows, others, **settings, n_jobs=options["jobs"])
    else:
        analysis = grey.rank(table.data, **settings, n_jobs=options["jobs"])
    report = of_relation(analysis, table, language=job.language)
    add_facts(report, table, _scaling_facts(settings, table, job.translate))
    report.settings = settings | {"reference": reference}
    if targets:  # in a report, a target is also an edge's end
        report.settings["targets"] = report.settings.pop("target")
    return report


def _find_references(table: Table, texts: tuple[str, ...], transpose: bool | None) -> list[Any]:
    """The references' labels. Naming columns transposes the table, so that they become rows."""
    from spanwood.cli._sequences import names_in
    from spanwood.io import folded, listing

    def find(name: str, labels: Any) -> list[Any]:
        found = [label for label in labels.tolist() if folded(str(label)) == folded(name)]
        return [label for label in found if len(found) == 1 or str(label) == name]

    data = table.data
    names = [
        name
        for text in texts
        for name in (
            [text] if find(text, data.index) or find(text, data.columns) else names_in([text])
        )
    ]
    if names and transpose is None and all(find(name, data.columns) for name in names):
        if all(find(name, data.index) for name in names):
            raise click.UsageError(
                f"{names[0]} is both a row and a column; choose with --no-transpose or --transpose"
            )
        data = data.set_axis(table.distinct_names())
        table.data = data.T.rename_axis(index="name", columns=None)
        table.details["transposed"] = "yes"
    references = []
    for name in names:
        if len(found := find(name, table.data.index)) != 1:
            raise click.UsageError(
                f"the reference must name one row or column, and {name} does not"
                f"{' name one of the same kind as the others' * (len(names) > 1)}; "
                f"the rows are {listing(data.index)}, and the columns {listing(data.columns)}"
            )
        references += [] if found[0] in references else found
    if len(references) == len(table.data):
        raise click.UsageError(f"there is nothing to compare with {listing(references)}")
    return references


def _settle_scaling(
    settings: dict[str, Any], table: Table, references: list[Any], named: list[str]
) -> None:
    """Scale each indicator by itself. Liu's degrees are defined on the data as given."""
    from spanwood.cli._sequences import indicator_axis, usual_axis
    from spanwood.grey import DENG_RELATIONS

    is_automatic = settings["scale"] == "auto"
    if "axis" not in settings:
        axis = indicator_axis(table, list(map(str, references)), named)
        # Failing evidence, an operator that the user names applies to each sequence.
        settings["axis"] = axis if axis is not None else usual_axis(table) if is_automatic else 1
    if is_automatic and settings["relation"] not in DENG_RELATIONS:
        settings["scale"] = None
    elif is_automatic:
        values = table.data.to_numpy()
        is_positive = (values >= 0).all() and values.any(axis=1).all()
        has_ratios = is_positive and settings["axis"] == 1 and not named
        settings["scale"] = "mean" if has_ratios else "interval"


def _scaling_facts(settings: dict[str, Any], table: Table, _: Translator) -> list[tuple[str, str]]:
    from spanwood.grey import are_periods, earliest
    from spanwood.io import listing

    scale, positions, is_within = settings["scale"], table.data.columns, settings.get("axis") == 1
    how = _("{how}, within each sequence") if is_within else _("{how}, across the sequences")
    facts = [(_("Scaling"), how.format(how=_(scale)) if scale else _("none"))]
    if is_within and scale in ("initial", "zero_start") and are_periods(positions):
        facts.append((_("Base period"), str(positions[earliest(positions)])))
    if settings["cost"]:
        facts.append((_("Less is better"), listing(settings["cost"], 20)))
    if targets := settings.get("target"):
        texts = [
            f"{name} ∈ [{best[0]:g}, {best[1]:g}]"
            if isinstance(best, tuple)
            else f"{name} = {best:g}"
            for name, best in targets.items()
        ]
        facts.append((_("Best values"), listing(texts, 20)))
    return facts
