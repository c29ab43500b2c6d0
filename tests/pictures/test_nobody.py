import pytest

from helpers import walk_array
from topogait import InputError, inspect_walk


@pytest.mark.parametrize(
    ("masks", "reason"),
    [(walk_array(0).transpose(0, 2, 1), "never upright"), (walk_array(0)[:8], "too short")],
    ids=["dropped", "refused"],
)
def test_the_page_is_made_without_a_usable_walk(masks, reason, tmp_path):
    with pytest.raises(InputError, match=f"{reason}.*shows what was found"):
        inspect_walk(masks, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert reason in page.partition("Dropped: ")[2]
    assert page.count("data:image/png") == 2
