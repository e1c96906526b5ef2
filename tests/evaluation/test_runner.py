from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from xmodes.core.threads import thread_count
from xmodes.evaluation.runner import Runner


def test_results_come_in_order_and_progress_counts_up():
    seen = []
    runner = Runner(3, on_progress=lambda *progress: seen.append(progress))
    results = runner.run("folds", [partial(dict, value=np.array(n)) for n in range(20)])
    assert [int(result["value"]) for result in results] == list(range(20))
    assert seen == [("folds", done, 20) for done in range(21)]


def test_finished_jobs_are_not_done_again(tmp_path):
    calls = []

    def job(number, fails_at):
        if number == fails_at:
            raise RuntimeError
        calls.append(number)
        return {"value": np.array(number / 3)}

    with pytest.raises(RuntimeError):
        Runner(1, tmp_path).run("folds", [partial(job, n, 2) for n in range(4)])
    results = Runner(1, tmp_path).run("folds", [partial(job, n, None) for n in range(4)])
    assert calls == [0, 1, 2, 3]
    assert [float(result["value"]) for result in results] == [n / 3 for n in range(4)]


def test_side_by_side_jobs_start_no_threads_of_their_own():
    import sklearn.cluster  # noqa: F401 (loads OpenMP)

    def job():
        return {"threads": np.array([thread_count(), *(pool["num_threads"] for pool in threadpool_info())])}

    assert {int(result["threads"].max()) for result in Runner(2).run("folds", [job] * 4)} == {1}
