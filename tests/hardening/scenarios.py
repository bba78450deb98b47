"""The bodies of test_processes.py: python scenarios.py NAME [REPEATS]."""

import gc
import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest import mock

import numpy as np
import psutil
import pytest
from entry_points import CALLS, table
from numpy.testing import assert_array_equal, assert_equal

import spanwood as sw


def all_results(rows=700):
    return {name: np.array(call(table(rows), 2)) for name, call in CALLS.items()}


def python_threads_agree():
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(all_results, [700] * 3))
    assert_equal(results, [all_results()] * 3)


def a_forked_child_agrees():
    expected = all_results()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_equal(pool.apply_async(all_results).get(timeout=300), expected)


def repeated_calls_keep_nothing(repeats=250):
    X = table()

    def held_after(count):
        for call in CALLS.values():
            for _ in range(count):
                call(X.copy(), 2)
        gc.collect()
        # The interpreter keeps up to 4,096 attribute names that it has looked up.
        (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
        return np.array([sys.getallocatedblocks(), psutil.Process().memory_info().rss])

    before = held_after(30)
    objects, resident = held_after(int(repeats)) - before
    print(f"grew by {objects} objects and {resident} bytes")
    # A leak of one object a call adds one a repeat.
    assert objects < 100
    assert resident < 2**23


@contextmanager
def spare_memory(n_bytes):
    process = psutil.Process()
    limits = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + n_bytes, limits[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_AS, limits)


def a_cap_refuses_large_matrices():
    X = np.random.default_rng(0).random((20_000, 2))
    fuzzy, tree = sw.FuzzyClustering(2).fit(X), sw.minimum_spanning_tree(X)
    everywhere = np.broadcast_to(1.0, (len(X), len(X)))
    for request in [
        tree.bottleneck_matrix,
        fuzzy.tables,
        lambda: sw.fuzzy.similarity_matrix(X),
        lambda: sw.fuzzy.transitive_closure(everywhere),
        lambda: sw.grey.relation_matrix(X),
        lambda: sw.contact_degree(X, np.arange(len(X))),
        lambda: sw.point_density(X, len(X) - 1),
        lambda: sw.ACMST(n_neighbors=len(X) - 1).fit(X),
        lambda: sw.tree.nearest_neighbors(X, len(X) - 1),
        lambda: sw.minimum_spanning_tree(np.tile(X, 4), min_samples=len(X)),
        lambda: sw.GreySpectralClustering(2, n_neighbors=len(X) - 1).fit(X),
    ]:
        with pytest.raises(MemoryError) as refusal, spare_memory(2**30):
            request()
        assert " GB of memory" in str(refusal.value), refusal.getrepr(style="short")


def running_out_is_a_memory_error():
    X = np.random.default_rng(0).random((3_000_000, 2))
    for name in "minimum_spanning_tree", "point_density", "ACMST", "ContactCut", "SingleLinkage":
        expected = CALLS[name](X[:9000], 2)
        # The core is handed the request, as when memory goes after the first estimate.
        with mock.patch("spanwood._base._memory.available_bytes", return_value=2**60):
            for megabytes in 8, 40, 100:
                with pytest.raises(MemoryError), spare_memory(megabytes << 20):
                    CALLS[name](X, 2)
        assert_array_equal(CALLS[name](X[:9000], 2), expected)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
