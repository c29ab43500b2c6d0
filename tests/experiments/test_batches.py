from topogait import Record, Trial
from topogait.experiments.evaluation import batch_spans


def splits(view, walks, count):
    records = [Record(f"{view}/{k}", {"subject": str(k)}) for k in range(walks)]
    return [Trial(records[k:], {"probes": records[:k]}) for k in range(1, count + 1)]


def test_the_splits_of_one_view_are_loaded_together():
    trials = [trial for view in "abc" for trial in splits(view, 700, 15)]
    assert batch_spans(trials, 1) == [slice(0, 15), slice(15, 30), slice(30, 45)]


def test_the_last_view_is_shared_so_that_no_worker_idles():
    trials = [trial for view in "abc" for trial in splits(view, 700, 15)]
    assert batch_spans(trials, 2) == [slice(0, 15), slice(15, 30), slice(30, 38), slice(38, 45)]


def test_every_worker_gets_a_share():
    assert batch_spans(splits("a", 700, 15), 2) == [slice(0, 8), slice(8, 15)]


def test_trials_too_large_to_hold_run_one_by_one():
    assert batch_spans(splits("a", 1500, 2), 1) == [slice(0, 1), slice(1, 2)]
