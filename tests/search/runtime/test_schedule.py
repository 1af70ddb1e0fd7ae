from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from dlsym.core.deadline import Deadline
from dlsym.search.runtime.budget import Budget
from dlsym.search.runtime.schedule import Strategy, Workers, compute, compute_all, interleave, local_workers


@pytest.mark.parametrize(("defers", "turns"), [(True, range(8, 13)), (False, range(50, 200))])
def test_a_strategy_that_defers_keeps_to_its_share_though_cores_are_idle(defers, turns):
    done = {"prover": 0, "heuristic": 0}

    def steps(name):
        while True:
            done[name] += yield from compute(lambda: (1, 1000))

    prover = Strategy(steps("prover"), lambda: 1.0)
    heuristic = Strategy(steps("heuristic"), lambda: 0.1, lambda: prover if defers else None)
    with ThreadPoolExecutor(2) as executor:
        interleave(
            [heuristic, prover], Workers(executor, 8), Budget(Deadline()), lambda: done["prover"] >= 100
        )
    assert done["heuristic"] in turns


def test_results_side_by_side_come_in_the_order_of_their_functions():
    results = []

    def steps():
        results.extend((yield from compute_all([lambda i=i: (i, 1) for i in range(9)])))

    with ThreadPoolExecutor(3) as executor:
        interleave([Strategy(steps(), lambda: 1.0)], Workers(executor, 4), Budget(Deadline()), lambda: False)
    assert results == list(range(9))


def test_searches_that_overlap_leave_the_blas_threads_as_they_were():
    def threads():
        return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]

    with threadpool_limits(2, "blas"), ExitStack() as first, ExitStack() as second:
        usual = threads()
        first.enter_context(local_workers(1))
        second.enter_context(local_workers(1))
        limited = threads()
        first.close()
        assert threads() == limited
        second.close()
        assert threads() == usual
