import pytest

from topogait import InputError, Record
from topogait.pipeline.datasets import read_records
from topogait.values.trials import absent_values, is_among


@pytest.mark.parametrize(
    ("wanted", "inside", "outside"),
    [
        ("001..020", ["001", "009", "020"], ["000", "021", "0010x", "ada", ""]),
        ("9..11", ["9", "10", "011"], ["1", "90", "100"]),
        ("nm-01..nm-04", ["nm-01", "nm-04"], ["nm-05", "bg-01", "01"]),
        ("p8..12", ["p8", "p12"], ["p1", "8"]),
        ("a..b", ["a..b"], ["a", "b"]),
        ("*[bg]*", ["01-[bg]-nt"], ["01-bg", "b"]),
    ],
)
def test_ranges(wanted, inside, outside):
    assert [value for value in inside + outside if is_among(value, [wanted])] == inside


def test_a_range_that_holds_nobody_is_noticed():
    records = [Record("a", {"subject": "007"})]
    assert absent_values(records, {"subject": ["001..009", "010..019"]}) == ["subject 010..019"]
    with pytest.raises(InputError, match="give its lower end first"):
        absent_values(records, {"subject": ["020..001"]})


def test_only_and_exclude_take_ranges(tmp_path):
    for subject in range(1, 13):
        (tmp_path / f"{subject:03d}_a.npz").touch()
    data = {
        "pattern": "{subject}_{walk}",
        "only": {"subject": ["002..010", "012"]},
        "exclude": {"subject": "004..009"},
    }
    assert [r["subject"] for r in read_records(data, tmp_path)] == ["002", "003", "010", "012"]
