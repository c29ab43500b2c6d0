"""The headline figures, on the data sets that TOPOGAIT_DATA names."""

import numpy as np
import pytest

import topogait
from helpers import errors, json_lines, run
from topogait.io.footage import open_source
from topogait.recognition.matching import Templates
from topogait_plugins.matchers.block_sums import AngleSum, CosineSum


def rank_1(gallery, probes, person_at):
    answers = json_lines(run("identify", gallery, *probes, "--json"))
    best = {}
    for answer in sorted(answers, key=lambda answer: answer["frames"][1] - answer["frames"][0]):
        best[answer["source"]] = answer["candidates"][0]["name"]
    return np.mean([best[str(path)] == path.parts[person_at] for path in probes])


def enrol(folder, walks, person_at):
    for walk in walks:
        link = folder / "people" / walk.parts[person_at] / "-".join(walk.parts[-2:])
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(walk)
    done = run("enroll", folder / "gallery.db", folder / "people")
    assert done.returncode == 0, done.stderr
    return folder / "gallery.db"


def casia_b(data, walks):
    return [path for path in sorted(data.glob(f"casia-b/*/{walks}/090")) if path.parts[-3] != "005"]


@pytest.fixture(scope="module")
def casia_b_gallery(data, tmp_path_factory):
    return enrol(tmp_path_factory.mktemp("casia-b"), casia_b(data, "nm-0[1-4]"), -3)


@pytest.mark.parametrize("backend", ["incremental", "gudhi", "ripser"])
def test_the_known_counts_of_one_walk(data, backend):
    volume = np.stack([mask.pixels for mask in open_source(data / "casia-b/001/nm-01/090").masks])
    cells = topogait.Recipe.load("paper-barcode").complex.build(topogait.Volume(volume)).cells
    assert [len(cells.vertices), len(cells.edges), len(cells.faces)] == [19_828, 60_163, 40_268]
    bars = topogait.diagrams(volume, [(0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, -1)], backend)
    assert [[len(each) for each in pair] for pair in bars] == [
        [42, 130],
        [14, 129],
        [200, 250],
        [179, 264],
    ]
    assert [[np.isinf(each).sum() for each in pair] for pair in bars] == [[4, 92]] * 4


@pytest.mark.parametrize(("walks", "least"), [("nm-0[56]", 0.99), ("bg-*", 0.96), ("cl-*", 0.90)])
def test_casia_b(data, casia_b_gallery, walks, least):
    assert rank_1(casia_b_gallery, casia_b(data, walks), -3) >= least


def test_raw_video_and_opengait_files_are_named_among_silhouettes(data, casia_b_gallery):
    videos = sorted(data.glob("video/casia-b/001-nm-0[56]-090.avi"))
    answers = json_lines(
        run("identify", casia_b_gallery, *videos, data / "opengait-samples/001", "--json")
    )
    assert [answer["identity"] for answer in answers] == ["001"] * 4


def test_broken_subject_005_is_explained(data, casia_b_gallery):
    done = run(
        "identify", casia_b_gallery, data / "casia-b/005/nm-03/090", data / "casia-b/005/bg-01/090"
    )
    assert done.returncode == 1
    assert [line.split(": ")[2][:16] for line in errors(done)] == [
        "the walk is too ",
        "the figure in fr",
    ]


def test_casia_a_side_view(data, tmp_path):
    gallery = enrol(tmp_path, sorted(data.glob("casia-a/*/00_[12]")), -2)
    assert rank_1(gallery, sorted(data.glob("casia-a/*/00_[34]")), -2) >= 0.95


def test_casia_c_conditions(data, tmp_path):
    enrolled = [
        walk for person in sorted(data.glob("casia-c/*")) for walk in sorted(person.glob("fn*"))[:2]
    ]
    gallery = enrol(tmp_path, enrolled, -2)
    people = {walk.parent for walk in enrolled}
    for condition in ("fn", "fq", "fs", "fb"):
        probes = [
            p
            for p in sorted(data.glob(f"casia-c/*/{condition}*"))
            if p not in enrolled and p.parent in people
        ]
        assert rank_1(gallery, probes, -2) >= 0.95, condition


@pytest.mark.parametrize(
    ("matcher", "published"), [(AngleSum(), [91.5, 85.4, 86.2]), (CosineSum(), [90.7, 83.7, 82.5])]
)
def test_the_matchers_on_the_authors_own_signatures(data, matcher, published):
    signatures = np.delete(np.load(data / "authors-signatures.npz")["signatures"], 4, axis=0)

    def walks(person, numbers):
        rows = signatures[person, numbers].reshape(-1, 1, 16 * 48)
        return [topogait.Features(row, row[:0], np.full(16, 48), np.ones(16), 1) for row in rows]

    names = [str(person) for person in range(123)]
    lineup = Templates.fit(
        matcher, names, lambda name: topogait.Person(name, walks(int(name), [4, 5, 6, 7]))
    )
    found = []
    for numbers in ([8, 9], [0, 1], [2, 3]):
        best = lineup.scores(
            [walk for person in range(123) for walk in walks(person, numbers)]
        ).argmax(axis=1)
        found.append(round(100 * np.mean(best == np.repeat(np.arange(123), 2)), 1))
    assert found == published


def test_phone_clips(data, pipeline):
    clips = [data / f"video/phone/demo{k}.mp4" for k in (1, 2, 6, 3)]
    assert [len(topogait.Pipeline().signatures(clip)) for clip in clips] == [1, 1, 2, 1]
    assert [len(pipeline.signatures(clip)) for clip in clips[:3]] == [1, 1, 2]
    with pytest.raises(topogait.InputError, match="the camera"):
        pipeline.signatures(clips[3])


def test_visitors_enter_once_each_and_cars_never(data):
    events = topogait.monitor(data / "video/cctv/visitors.mp4")
    entered_s = [event["time_s"] for event in events if event["event"] == "entered"]
    assert entered_s == pytest.approx([8, 24, 52, 76, 94, 125], abs=2)
    assert not list(topogait.monitor(data / "video/cctv/cars.mp4"))


def test_streaks_do_not_split_casia_as_frontal_walks(data, pipeline):
    assert {len(list(pipeline.walks(path))) for path in data.glob("casia-a/*/90_*")} == {1}


def test_a_cut_off_avi_is_noticed(data, pipeline, tmp_path, caplog):
    whole = (data / "video/casia-b/001-nm-05-090.avi").read_bytes()
    (tmp_path / "cut.avi").write_bytes(whole[: len(whole) * 3 // 4])
    assert len(pipeline.signatures(tmp_path / "cut.avi")) == 1
    assert "cut off" in caplog.text
