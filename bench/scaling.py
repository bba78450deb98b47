"""Time the Euclidean tree on one thread and on several, and estimate its serial share."""

import argparse
from functools import partial

import spanwood as sw
from bench import inputs
from bench.cases.euclidean import SIZES
from bench.measure import duration, measure
from spanwood._runtime import thread_count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scaling", description=__doc__)
    parser.add_argument("--threads", type=int, default=max(2, thread_count(-1)))
    threads = parser.parse_args().threads
    print(f"| case | 1 thread | {threads} threads | gain | serial share |\n{'|---' * 5}|")
    for n, d in SIZES:
        for shape in inputs.uniform, inputs.blobs:
            build = partial(sw.minimum_spanning_tree, shape(n, d))
            one, many = (measure(partial(build, n_jobs=jobs)).seconds for jobs in (1, threads))
            # Amdahl's law, solved for the share. It counts contention for memory as serial too.
            share = (threads * many / one - 1) / (threads - 1)
            print(
                f"| {shape.__name__} {n:,} x {d} | {duration(one)} | {duration(many)} "
                f"| {one / many:.2f}x | {share:.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
