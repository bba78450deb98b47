"""Print what each rule of the contact cut gains, and refit its constants by cross-validation."""

import argparse
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import spanwood as sw
from bench.accuracy import sets
from bench.accuracy.scores import cluster_score
from spanwood import _core

NEVER = 1e9
# The values that switch each rule off.
RULES = {
    "three runs": {"grain_growth": 1},
    "isolated groups": {"isolation": NEVER},
    "even curves": {"even_steps": 1},
    "the larger piece's size": {"larger_weight": 0},
    "gap": {"gap_weight": 0},
    "valley": {"valley_weight": 0},
    "least contact": {"least_contact": 0},
    "deepest valley": {"deepest_valley": NEVER},
    "settling": {"settling_rounds": 0},
    "the mixture": {"misfit_allowance": -NEVER},
    "its pooled covariance": {"pooled_rows": 0},
    "its strays left out": {"stray_spacing": NEVER},
    "its heavy tails": {"degrees_of_freedom": 200},
    "its proved information": {"information_weight": 0},
    "its crossing contact": {"crossing_weight": 0},
    "its leak, against merging": {"leak_penalty": 0},
    "the dip's floor": {"dip_floor": 1},
    "the floor between centres": {"compact_floor": 1},
    "dips between centres": {"compact_floor": 0},
    "proof by dips": {"chance_dip": NEVER},
    "proof by jumps": {"chance_jump": NEVER},
    "caution with few points": {"few_points": 0},
    "the discount of a tail": {"tail_discount": 0},
    "a jump needs a dip or gap": {"clear_depth": 1 / NEVER},
    "evidence of the jump": {"jump_weight": 0},
    "evidence of the elbow": {"elbow_weight": 0},
    "a finer proved level": {"finer_weight": 0},
}
LEAST_GAIN = 0.003
_STEP = 1.25  # the factor by which a refit tries each constant up and down


class Trial:
    """The sets with their neighbours found once, ready to be cut under any constants."""

    def __init__(self, data_sets: list[sets.DataSet]) -> None:
        self._models = [sw.ContactCut(1).fit(data_set.X) for data_set in data_sets]
        self._sets = data_sets
        self._collections = pd.Series(
            ["clouds" if s.truths[0].max() == 1 else s.collection for s in data_sets]
        )

    def scores(self, changes: Mapping[str, float]) -> Any:
        """A line for each set: its score with k and without."""

        def score(data_set: sets.DataSet, model: sw.ContactCut) -> tuple[float, float]:
            points, rows = model._points.with_constants(changes), model._place_of_row
            found = points.cut(0, 0, 1).labels[rows]
            given = cluster_score(data_set, lambda k: points.cut(k, 0, 1).labels[rows])
            return given, cluster_score(data_set, lambda k: found)

        with ThreadPoolExecutor() as pool:
            return pd.DataFrame(pool.map(score, self._sets, self._models), columns=["k", "no k"])

    def means(self, scores: Any) -> Any:
        """The mean of each collection, with k and without. A cloud is only scored without."""
        means = scores.groupby(self._collections, sort=False).mean().stack()
        return means.drop([("clouds", "k")], errors="ignore")


def print_gains(trial: Trial, base: Any) -> None:
    now = trial.means(base)
    print(f"| rule | {' | '.join(map(', '.join, now.index))} |\n{'|---' * (len(now) + 1)}|")
    print(f"| score with all rules | {' | '.join(f'{value:.3f}' for value in now)} |")
    for rule, changes in RULES.items():
        gains = now - trial.means(trial.scores(changes))
        print(f"| {rule} | {' | '.join(f'{gain:+.3f}' for gain in gains)} |", flush=True)


def refit(trial: Trial, base: Any) -> None:
    """Move one constant at a time. A move stays if it gains on each half of the sets."""
    constants = dict(_core.CONTACT_CONSTANTS)
    for name, value in _core.CONTACT_CONSTANTS.items():
        for tried in value * _STEP, value / _STEP:
            scores = trial.scores(constants | {name: tried})
            gains = [trial.means((scores - base)[half::2]).mean() for half in (0, 1)]
            is_kept = min(gains) > 0 and np.mean(gains) > LEAST_GAIN
            verdict = "kept" if is_kept else ""
            print(f"{name} = {tried:.3g}: {gains[0]:+.4f}, {gains[1]:+.4f} {verdict}", flush=True)
            if is_kept:
                constants[name], base = tried, scores
                break
    print("For cpp/include/spanwood/contact_constants.hpp:", constants)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.accuracy.constants", description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder of suite/ and real/")
    parser.add_argument("--draws", type=int, default=3, help="of each generated family")
    parser.add_argument("--only", choices=["gains", "refit"])
    options = parser.parse_args()
    # The draws that `python -m bench.accuracy` scores are left out.
    data_sets = list(sets.generate(range(1000, 1000 + options.draws)))
    if options.data:
        data_sets += [*sets.read_suite(options.data), *sets.read_real(options.data)]
    warnings.simplefilter("ignore", sw.SpanwoodWarning)
    trial = Trial(data_sets)
    base = trial.scores({})
    if options.only != "refit":
        print_gains(trial, base)
    if options.only != "gains":
        refit(trial, base)


if __name__ == "__main__":
    main()
