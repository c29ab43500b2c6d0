import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from topogait import Recipe, RecipeError, Registry
from topogait.recipes.layers import KEYS
from topogait.recipes.reference import recipe_schema

BUNDLED = Registry.installed().recipes


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        (tmp_path / "mine.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Recipe.load(tmp_path / "mine.yaml", overrides)

    return load


@pytest.mark.parametrize("bundled", BUNDLED, ids=lambda bundled: bundled.name)
def test_bundled_recipes_load_round_trip_and_fit_the_schema(bundled, load):
    recipe = Recipe.load(bundled.name)
    assert load(recipe.to_yaml()).document == recipe.document
    for document in (yaml.safe_load(bundled.path.read_text()), recipe.document):
        jsonschema.validate(document, recipe_schema(Registry.installed()))


@pytest.mark.parametrize(
    "wrong",
    [{"backend": "gudi"}, {"vectoriser": {"use": "cut-counts", "cuts": "many"}}, {"nonsense": 1}],
)
def test_the_schema_catches_mistakes(wrong):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(wrong, recipe_schema(Registry.installed()))


def test_options_merge_until_the_plugin_changes(load):
    recipe = load(
        "extends: paper-barcode\nvectoriser: {spacing: values}\naligner: normalised-height",
        "vectoriser.cuts=12",
    )
    assert (recipe.vectoriser.cuts, recipe.vectoriser.spacing) == (12, "values")
    assert recipe.aligner.height == 64
    assert Recipe.load("default", {"matcher": "cosine"}).matcher.weights == ()


def test_naming_planes_replaces_the_default_directions(load):
    recipe = load("filtration: {use: planes, planes: [Pyt]}")
    assert (recipe.filtration.planes, recipe.filtration.vectors) == (("Pyt",), ())


def test_extends_and_paths_start_from_the_files_own_folder(tmp_path, load):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/base.yaml").write_text(
        "segmenter: {use: given-background, image: empty.png}"
    )
    assert load("extends: shared/base.yaml").segmenter.image == tmp_path / "shared/empty.png"


def test_subjects_and_views_stay_as_typed(load):
    recipe = load("data: {layout: casia-b, only: {subject: [001, 010, 1e3], view: 036, walk: no}}")
    assert recipe.data.only == {"subject": ("001", "010", "1e3"), "view": ("036",), "walk": ("no",)}


def test_a_recipe_saved_on_windows_reads_the_same(load):
    text = "backend: gudhi\r\nseed: 3\r\n"
    for encoding in ("utf-8-sig", "utf-16"):
        assert load(text.encode(encoding)).document == load(text).document


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bakend: gudhi", ["bakend", "backend"]),
        ("backend: gudi", ["gudi", "gudhi, incremental, ripser"]),
        ("vectoriser: {use: cut-counts, cut: 3}", ["'cut'", "cuts, spacing"]),
        ("vectoriser: {use: cut-counts, cuts: 2.7}", ["vectoriser.cuts", "whole number"]),
        ("vectoriser: {use: cut-counts, cuts: 0}", ["cuts", ">= 1"]),
        ("complex: {voxels_as_cubes: maybe}", ["true or false"]),
        ("filtration: {planes: [Pzz]}", ["Pyt, Pxt"]),
        ("filtration: {vectors: [[1, 2]]}", ["list of 3"]),
        ("segmenter: given-background", ["needs the option 'image'"]),
        ("backend: gudhi\nbackend: ripser", ["line 2", "repeated"]),
        ("backend: [gudhi", ["line"]),
        ("extends: mine.yaml", ["extends itself"]),
        ("extends: nothing", ["nothing", "paper-betti"]),
        ("extends: ~nobody.yaml", ["~nobody"]),
        ("- a list", ["mapping"]),
        ("classifier: os.system", ["os.system", "LinearSVC"]),
        ("classifier: {use: LinearSVC, C: -1}", ["'C'"]),
        ("seed: !!python/object/apply:os.getpid []", ["tags"]),
        ("sweep: {backend: [gudhi, gudi]}", ["gudi"]),
        ("data: {layout: casia-z}", ["casia-z", "casia-b"]),
        ("seed: " + "[" * 5000, ["nested"]),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{k + 1}: &a{k + 1} [{f'*a{k}, ' * 9}]\n" for k in range(9)),
            ["more than"],
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_the_file_the_key_and_the_choices(load, text, words):
    with pytest.raises(RecipeError) as caught:
        load(text)
    assert "\n" not in str(caught.value)
    for word in ["mine.yaml", *words]:
        assert word in str(caught.value)


def test_a_sweep_gives_every_combination(load):
    recipe = load(
        "extends: paper-barcode\nsweep: {backend: [gudhi, ripser], vectoriser.cuts: [6, 12]}"
    )
    variants = dict(recipe.variants())
    assert len(variants) == 4
    assert variants["backend=ripser vectoriser.cuts=6"].vectoriser.cuts == 6


words = st.sampled_from(
    [*KEYS, "use", "cuts", "planes", "located", "coat", "only", "layout", "1", "-1", "nan", ""]
)
values = st.recursive(
    words | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
)


@given(
    st.dictionaries(st.sampled_from(KEYS), values, max_size=2).map(yaml.safe_dump)
    | st.binary(max_size=30)
)
def test_any_file_loads_or_gives_a_recipe_error(load, text):
    try:
        recipe = load(text)
    except RecipeError:
        return
    assert load(recipe.to_yaml()).document == recipe.document
