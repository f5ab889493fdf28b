import re
from pathlib import Path

import numpy as np
import pytest

import placard


def test_compare_passes_the_picture_and_names_a_flip(forest):
    picture = placard.render(forest, 3)
    assert placard.compare(forest, picture, frame=3).grade == "identical"
    verdict = placard.compare(forest, picture[::-1], frame=3)
    assert not verdict
    assert re.search("flip|upside", verdict.likely_cause)
    assert np.array_equal(verdict.expected, picture)
    assert np.count_nonzero(verdict.offenders[..., 3]) == verdict.offending
    assert verdict.likely_cause_id == "picture_flipped"
    assert placard.compare(forest, picture[::-1], frame=3, mask=verdict.offenders[..., 3] == 0)


def test_a_cutout_of_a_disc_is_nearly_its_polygon(leaf):
    asset = placard.cutout(placard.Asset(leaf), vertices=6, convex=True, max_lod=0)
    vertices, triangles = asset.mesh()
    assert (vertices.shape, triangles.shape) == ((6, 2), (4, 3))
    # A hexagon around a disc of radius 11 in 32.
    assert asset.area == pytest.approx(2 * 3**0.5 * 121 / 1024, abs=0.05)


def test_a_baked_asset_is_saved_and_loaded(pyramid, tmp_path):
    baked = placard.bake(pyramid, views=4, size=64)
    assert baked.size[1] == pytest.approx(3 * 64 / 60)
    baked.save(tmp_path / "pyramid.json")
    assert np.array_equal(placard.Asset.load(tmp_path / "pyramid.json").normal_texture, baked.normal_texture)
    assert placard.Asset.load(tmp_path / "pyramid.json", height=7).size[1] == 7


@pytest.mark.filterwarnings("ignore::placard.Notice")
def test_savings_counts_fewer_fragments_for_a_cutout(forest, tmp_path):
    study = placard.savings(forest, vertices=[8], backends=[], seconds=0.01, sweep=False, report=tmp_path)
    fragments = [row["fragments"] for row in study["rows"]]
    assert min(fragments) < 0.8 * fragments[0]
    assert (tmp_path / "report.html").exists()


def test_the_golden_fixture_fails_until_updated_and_after_a_change(pytester):
    def run(level, *flags):
        pytester.makepyfile(
            f"import numpy\ndef test(golden): golden(numpy.full((2, 3, 4), {level}, 'u1'), 'grey')"
        )
        return pytester.runpytest_subprocess("-p", "no:placard", "-p", "placard.testing", *flags)

    run(7).stdout.fnmatch_lines(["*there is no golden*--placard-update*"])
    run(7, "--placard-update").assert_outcomes(passed=1)
    run(7).assert_outcomes(passed=1)
    run(100).stdout.fnmatch_lines(["*differs from its golden*6 pixels*"])


def test_the_manuals_first_examples_run(leaf, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    placard.save_image(leaf, "oak.png")
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[:2]:
        exec(example, names)
    assert len(np.unique(placard.load_image("forest.png").reshape(-1, 4), axis=0)) > 1000


def test_saving_spares_sources_and_files_of_another_kind(leaf, tmp_path):
    placard.save_image(leaf, tmp_path / "leaf.png")
    files = {
        "base.json": '{"texture": "leaf.png"}',
        "tall.json": '{"from": "base.json"}',
        "scene.json": '{"layers": []}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    asset = placard.cutout(placard.Asset.load(tmp_path / "tall.json"))
    for name, cause in [("base.json", "own files"), ("scene.json", "is a scene")]:
        with pytest.raises(placard.InputError, match=cause):
            asset.save(tmp_path / name)
        assert (tmp_path / name).read_text() == files[name]
    asset.save(tmp_path / "tall.json")
    assert placard.Asset.load(tmp_path / "tall.json").area < 1


def test_ids_lead_back_to_the_tables_rows(leaf, tmp_path):
    (tmp_path / "t.csv").write_text("e,n,k\n0,0,b\nNA,0,a\n5,1,a\n")
    table = {"table": tmp_path / "t.csv", "columns": {"east": "e", "north": "n", "asset": "k"}}
    assets = {"a": placard.Asset(leaf), "b": placard.Asset(leaf, height=2)}
    with pytest.warns(placard.Notice, match="1 of 3 rows left out"):
        scene = placard.Scene(
            size=(9, 9), camera={"fit": {}}, layers=[{"assets": assets, "instances": table}]
        )
    assert scene.rows([0, 1, -1]).tolist() == [2, 0, -1]
