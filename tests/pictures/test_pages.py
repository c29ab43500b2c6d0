"""The HTML pages, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from helpers import run, save_walk
from topogait import run_experiment

NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def visit():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        def visit(path):
            page, trouble = browser.new_page(), []
            page.on("pageerror", trouble.append)
            page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
            page.on(
                "request",
                lambda request: (
                    request.url.startswith((path.as_uri(), "data:")) or trouble.append(request.url)
                ),
            )
            page.goto(path.as_uri())
            assert not trouble
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 100)")
            return page

        yield visit


def test_the_inspection_page(visit, gallery, tmp_path):
    gallery.enroll(NAME, save_walk(tmp_path / "a.npz", 5), save_walk(tmp_path / "b.npz", 5, 1))
    probe = save_walk(tmp_path / "<script>.npz", 5, 2)
    assert (
        run("inspect", probe, "--gallery", gallery.path, "--out", tmp_path / "walk.html").returncode
        == 0
    )
    page = visit(tmp_path / "walk.html")
    assert page.inner_text("#identity") == NAME
    assert page.locator("#nearest tr").count() == 5

    solid = "context.getImageData(0, 0, 960, 520).data.filter((v) => v == 255).length"
    page.fill("#level", "200")
    early = page.evaluate(solid)
    page.fill("#level", "1000")
    assert page.evaluate(solid) > 2 * early > 0
    barcodes, _, _ = gallery.pipeline.topology(
        gallery.pipeline.volume(next(gallery.pipeline.walks(probe)))
    )
    components, tunnels = (
        int((bars[:, 1] == float("inf")).sum()) for bars in barcodes.diagrams()[0]
    )
    assert page.inner_text("#betti").endswith(f"components {components}, tunnels {tunnels}")


def test_the_report(visit, tmp_path):
    for seed in range(3):
        for view in ("000", "090"):
            for take in range(2):
                # Walker 0's probes are really walker 1, so that there are mistakes to list.
                save_walk(
                    tmp_path / f"data/{NAME}{seed}/{take}/{view}.npz",
                    max(seed, take),
                    take + 2 * seed + int(view),
                )
    recipe = {
        "data": "opengait",
        "protocol": {
            "use": "fixed",
            "views": "both",
            "gallery": {"walk": "0"},
            "probes": {"$_$": {"walk": "1"}},
        },
    }
    run_experiment(recipe, tmp_path / "data", tmp_path / "out")
    page = visit(tmp_path / "out/report.html")
    assert "66.7" in page.inner_text("#summary")
    assert page.locator(".views").count() == 2
    assert NAME in page.locator(".mistakes").first.inner_text()
