import shutil

import numpy as np
import pytest

from helpers import save_people, sql, walk_array
from topogait import Enrolment, Gallery, InputError, RecipeError, StoreError, UsageError
from topogait.gallery import fitting
from topogait.synthetic.camera import Camera
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker


def test_members_are_named_and_strangers_are_not(enrolled):
    answers = [enrolled.identify(walk_array(seed, 2))[0] for seed in range(8)]
    assert [answer.identity for answer in answers] == ["ada", "bo", "cy", *[None] * 5]
    for answer in answers:
        scores = [candidate.score for candidate in answer.candidates]
        assert len(scores) == 3
        assert scores == sorted(scores, reverse=True)


def test_a_gallery_of_one_walk_decides(tmp_path):
    gallery = Gallery(tmp_path / "one.db")
    gallery.enroll("ada", walk_array(0))
    assert [gallery.identify(walk_array(seed, 2))[0].identity for seed in (0, 1)] == ["ada", None]


def test_a_bag_does_not_hide_a_member(enrolled):
    assert enrolled.identify(walk_array(1, 2, bag=True))[0].candidates[0].name == "bo"


def test_verify_agrees_with_identify(enrolled):
    assert [enrolled.verify(name, walk_array(0, 2))[0].accepted for name in ("ada", "bo")] == [
        True,
        False,
    ]
    with pytest.raises(UsageError, match="nobody named 'di'"):
        enrolled.verify("di", walk_array(0, 2))


def test_verify_agrees_with_identify_under_a_decider_that_accepts_anything(enrolled):
    lax = Gallery(enrolled.path, overrides={"decider": {"use": "threshold", "score": -9}})
    assert [lax.verify(name, walk_array(0, 2))[0].accepted for name in ("ada", "bo")] == [
        True,
        False,
    ]


def test_an_answer_says_at_which_rate_it_would_be_named(enrolled):
    ada = Walker.from_seed(0)
    walks = (ada.silhouettes(camera=Camera(heading, 4, 5)) for heading in range(85, 0, -5))
    answers = ((walk, enrolled.identify(walk)[0]) for walk in walks)
    walk, answer = next((w, a) for w, a in answers if 1e-5 < a.false_match_rate < 0.5)
    for factor, name in ((1, answer.candidates[0].name), (0.98, None)):
        rate = {"decider.false_match_rate": factor * answer.false_match_rate}
        (again,) = Gallery(enrolled.path, overrides=rate).identify(walk)
        assert again.identity == name


def test_a_stricter_rate_names_fewer(enrolled):
    def named(rate):
        gallery = Gallery(enrolled.path, overrides={"decider.false_match_rate": rate})
        return sum(
            bool(gallery.identify(walk_array(seed, 2, bag=True))[0].identity) for seed in range(6)
        )

    assert named(1e-6) < named(0.5)


def test_enrolling_a_walk_again_changes_nothing(gallery):
    before = gallery.path.read_bytes()
    (enrolment,) = gallery.enroll("ada", walk_array(0, 0).astype(np.uint8) * 255)
    assert not enrolment.added
    with pytest.raises(InputError, match="already filed under 'ada'"):
        gallery.enroll("bo", walk_array(0, 0))
    assert gallery.path.read_bytes() == before


def test_a_folder_of_people_at_any_depth(tmp_path):
    save_people(tmp_path / "people", people=2, takes=1)
    (tmp_path / "people/p1/deeper").mkdir()
    (tmp_path / "people/p1/w0.npz").rename(tmp_path / "people/p1/deeper/w0.npz")
    (tmp_path / "people/empty").mkdir()
    (tmp_path / "people/loose.mp4").touch()
    outcomes = Gallery(tmp_path / "g.db").enroll_folder(tmp_path / "people")
    assert [isinstance(outcome, Enrolment) for outcome in outcomes] == [False, False, True, True]
    assert Gallery(tmp_path / "g.db").people() == {"p0": 1, "p1": 1}


def test_two_people_at_once_are_never_filed_under_one_name(gallery, tmp_path):
    gallery = Gallery(gallery.path, overrides={"segmenter": "median-background"})
    film(
        tmp_path / "two.mp4",
        [Crossing(Walker.from_seed(4)), Crossing(Walker.from_seed(5), -1, 0.6)],
        shape=(200, 560),
    )
    with pytest.raises(InputError, match=r"several people at once.*--walk"):
        gallery.enroll("di", tmp_path / "two.mp4")
    assert "di" not in gallery.people()
    gallery.enroll("di", tmp_path / "two.mp4", walk=2)
    with pytest.raises(InputError, match="cannot be pooled"):
        gallery.identify(tmp_path / "two.mp4", pool=True)
    assert [answer.identity == "di" for answer in gallery.identify(tmp_path / "two.mp4")] == [
        False,
        True,
    ]


def test_rebuild_moves_to_another_recipe_and_back(gallery):
    before = gallery.identify(walk_array(1, 2))
    with pytest.raises(RecipeError, match="gallery rebuild"):
        Gallery(gallery.path, "paper-barcode").identify(walk_array(1, 2))
    gallery.rebuild("paper-barcode")
    reopened = Gallery(gallery.path)
    assert reopened.person("bo").vectors.shape == (2, 16 * 48)
    assert reopened.identify(walk_array(1, 2))[0].candidates[0].name == "bo"
    gallery.rebuild("default")
    assert gallery.identify(walk_array(1, 2)) == before
    assert reopened.identify(walk_array(1, 2)) == before


def test_a_large_gallery_adds_people_without_refitting(gallery, monkeypatch):
    monkeypatch.setattr(fitting, "_ALWAYS_REFIT_WALKS", 0)
    fitted = sql(gallery.path, "SELECT * FROM fitted")
    gallery.enroll("di", walk_array(3))
    assert sql(gallery.path, "SELECT * FROM fitted") == fitted
    assert gallery.identify(walk_array(3, 2))[0].identity == "di"
    gallery.enroll("di", walk_array(3, 1))
    assert sql(gallery.path, "SELECT * FROM fitted") != fitted


def test_remove_leaves_no_trace(gallery, enrolled):
    gallery.enroll("Removed Person", walk_array(3), walk_array(3, 1))
    theirs = "SELECT silhouettes, arrays FROM walks JOIN descriptions ON walk = id WHERE id > 6"
    blobs = [blob for row in sql(gallery.path, theirs) for blob in row]
    assert gallery.remove("Removed Person") == 2
    content = gallery.path.read_bytes()
    assert b"Removed Person" not in content
    assert not any(blob[-40:] in content for blob in blobs)
    assert sql(gallery.path, "SELECT * FROM fitted") == sql(enrolled.path, "SELECT * FROM fitted")
    assert list(gallery.path.parent.iterdir()) == [gallery.path]


def test_removing_is_all_or_nothing_and_may_empty_the_gallery(gallery):
    with pytest.raises(UsageError, match="'nobody'"):
        gallery.remove("ada", "nobody")
    assert gallery.remove("ada", "bo", "cy") == 6
    with pytest.raises(StoreError, match="nobody is enrolled"):
        gallery.identify(walk_array(0))


def test_a_mistyped_path_creates_nothing(tmp_path):
    with pytest.raises(StoreError, match="no such gallery"):
        Gallery(tmp_path / "typo.db").identify(walk_array(0))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["text", "empty", "sqlite"])
def test_another_file_is_left_untouched(tmp_path, kind):
    path = tmp_path / "precious"
    path.write_text("my notes" if kind == "text" else "")
    if kind == "sqlite":
        sql(path, "CREATE TABLE meta (key, value)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a topogait gallery"):
        Gallery(path).enroll("ada", walk_array(0))
    assert path.read_bytes() == before


def test_a_newer_format_is_refused(gallery):
    sql(gallery.path, "PRAGMA user_version = 3")
    with pytest.raises(StoreError, match="newer topogait"):
        gallery.people()


def test_a_gallery_is_private(enrolled):
    assert enrolled.path.stat().st_mode & 0o777 == 0o600


def test_names_are_one_however_their_accents_are_typed(gallery):
    gallery.enroll("Zoe\u0308 ", walk_array(3))
    assert gallery.verify("Zo\u00eb", walk_array(3, 2))[0].accepted


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Zo\u00eb Li", "ZO\u00cb\u00a0 li"),
        ("\u0391\u03c2", "\u03b1\u03a3"),
        ("\u5c71 \u7530", "\u5c71\u7530"),
    ],
)
def test_names_that_differ_in_case_or_spacing_are_one(first, second, gallery):
    gallery.enroll(first, walk_array(3))
    assert gallery.enroll(second, walk_array(3, 1))[0].name == first
    assert gallery.remove(second) == 2


def test_a_gallery_that_holds_both_spellings_keeps_both(gallery, caplog):
    sql(gallery.path, "UPDATE walks SET label = 'ADA' WHERE label = 'bo'")
    assert gallery.people() == {"ADA": 2, "ada": 2, "cy": 2}
    assert "stay apart" in caplog.text
    assert gallery.verify("ADA", walk_array(1, 2))[0].accepted
    with pytest.raises(UsageError, match="spell it as one"):
        gallery.remove("Ada")


@pytest.mark.parametrize("name", ["a\x1b[31m", "a\u200bda", "\u202eada", "\u3164", " "])
def test_a_name_with_what_cannot_be_seen_is_refused(name, gallery):
    with pytest.raises(UsageError):
        gallery.enroll(name, walk_array(4))


def test_an_undecodable_folder_name_does_not_stop_an_enrolment(tmp_path):
    people = save_people(tmp_path / "people", people=2, takes=1)
    (people / "p0").rename(people / "caf\udce9")
    failure, enrolment = Gallery(tmp_path / "g.db").enroll_folder(people)
    assert ("rename its folder" in failure.error, enrolment.name) == (True, "p1")


def test_one_walk_is_listed_and_removed(gallery):
    first, second = gallery.walks("ada")
    with pytest.raises(UsageError, match="no walk"):
        gallery.remove("bo", walk=first.walk)
    assert gallery.remove("ada", walk=first.walk) == 1
    assert gallery.walks("ada") == [second]
    assert len(gallery.walks()) == 5


def test_a_stage_that_needs_a_whole_body_refuses_legs(tmp_path):
    with pytest.raises(RecipeError, match="whole body"):
        Gallery(tmp_path / "g.db", overrides={"aligner.band": [0.75, 1]}).enroll("a", walk_array(0))
    assert not list(tmp_path.iterdir())


def test_a_wrapping_folder_is_not_taken_for_a_person(tmp_path):
    save_people(tmp_path / "download/people", people=2, takes=2)
    with pytest.raises(InputError, match="one person or a folder of people"):
        Gallery(tmp_path / "g.db").enroll_folder(tmp_path / "download")


def test_an_empty_scene_serves_one_call_and_is_not_stored(clip, tmp_path):
    film(tmp_path / "empty.mp4", [], duration_s=1)
    Gallery(tmp_path / "g.db", background=tmp_path / "empty.mp4").enroll("ada", clip)
    assert Gallery(tmp_path / "g.db").recipe.document["segmenter"]["use"] == "pose-network"


def test_a_rebuild_keeps_the_segmenter_unless_told_another(filmed, tmp_path):
    gallery = Gallery(shutil.copy(filmed.path, tmp_path / "copy.db"))
    for recipe, changes, expected in [
        ("gei", {}, "median-background"),
        ("gei", {"segmenter": "pose-network"}, "pose-network"),
        ("fixed-camera", {}, "median-background"),
    ]:
        gallery.rebuild(recipe, changes)
        assert Gallery(gallery.path).recipe.document["segmenter"]["use"] == expected
