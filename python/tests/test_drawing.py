import json
import multiprocessing
import pickle
import threading

import numpy as np
import pytest

import placard

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
WHITE_DOT = np.full((1, 1, 3), 255, np.uint8)


def row_of_four(instances, handedness="right", **layer):
    """World x from 0 to 4 is the frame's one row of four pixels."""
    eye = [2, 0.5, 10 if handedness == "right" else -10]
    return placard.Scene(
        size=(4, 1),
        handedness=handedness,
        camera={"eye": eye, "target": [2, 0.5, 0], "ortho_height": 1},
        layers=[{"asset": {"texture": WHITE_DOT}, "instances": instances, **layer}],
    )


def test_arrays_in_give_colour_depth_and_ids_out():
    dots = placard.instances([[0.5, 0, 1], [2.5, 0, 3]], tint=[RED, BLUE])
    color, depth, ids = placard.Renderer(row_of_four(dots)).frame()
    assert color.tolist() == [[RED, CLEAR, BLUE, CLEAR]]
    assert depth.tolist() == [[9, np.inf, 7, np.inf]]
    assert ids.tolist() == [[0, -1, 1, -1]]


def test_it_draws_into_and_over_the_callers_memory():
    sheet = np.zeros((3, 6, 4), np.uint8) + np.uint8(BLUE)
    part = sheet[1:2, 1:5]
    depth = np.float32([[np.inf, 5, np.inf, np.inf]])
    renderer = placard.Renderer(row_of_four(placard.instances([[1, 0, 0]], scale=2, tint=RED)))
    assert renderer.render(out=part, over=part, depth=depth, over_depth=depth) is part
    assert sheet[1].tolist() == [BLUE, RED, BLUE, BLUE, BLUE, BLUE]
    assert depth.tolist() == [[10, 5, np.inf, np.inf]]


@pytest.mark.parametrize("handedness, depth", [("right", 8), ("left", 12)])
def test_later_instances_and_cameras_are_in_the_scenes_own_hand(handedness, depth):
    scene = row_of_four(np.array([[0.5, 0, 2]]), handedness)
    dots = scene.instances(0)
    assert dots["position"].tolist() == [[0.5, 0, 2]]
    dots["position"][:, 0] += 3
    renderer = placard.Renderer(scene)
    renderer.set_instances(0, dots)
    assert renderer.frame().depth[0, 3] == depth
    assert renderer.frame({"eye": [2, 0.5, 3], "target": [2, 0.5, 0], "ortho_height": 1}).depth.min() == 1


def test_a_maps_snapping_outlasts_pickling_and_later_cameras():
    def alphas(**keys):
        stripes = np.uint8([[RED, CLEAR]])
        marker = {"asset": stripes, "facing": "screen", "units": "pixels", "alpha": "blend", **keys}
        scene = placard.Scene(
            size=(4, 1),
            camera={"map": {"east": [0, 4], "north": [0, 1]}},
            layers=[{**marker, "instances": np.array([[2.25, 0, 0]])}],
        )
        renderer = placard.Renderer(pickle.loads(pickle.dumps(scene)))
        panned = {"map": {"east": [1, 5], "north": [0, 1]}}
        return [renderer.render(camera)[0, :, 3].tolist() for camera in (0, panned)]

    assert alphas() == [[0, 255, 0, 0], [255, 0, 0, 0]]
    assert alphas(snap=False) == [[0, 255, 64, 0], [255, 64, 0, 0]]


def test_mistakes_are_ordinary_exceptions_that_name_the_place(forest, tmp_path):
    renderer = placard.Renderer(forest)
    for mistake, message in [
        (lambda: row_of_four(np.zeros((1, 3)), facing="axail"), r'layers\[0\].facing.*"axial"'),
        (lambda: row_of_four(np.full((2, 3), np.nan)), r"layers\[0\].instances\[0\].position: is NaN"),
        (lambda: placard.instances([[0, 0, 0]], tint=[1.0, 0.5, 0.0]), "tint: must be whole"),
        (lambda: placard.Asset(np.zeros((2, 2, 4))), "uint8.*not a float64"),
        (lambda: placard.Scene.load(tmp_path / "none.json"), "none.json: cannot be read"),
        (lambda: renderer.render(40), "frame: is 40"),
        (lambda: renderer.render(region=(0, 0, -1, 9)), "region"),
        (lambda: renderer.render(out=np.zeros((9, 9, 4), np.uint8)), "160x90"),
        (lambda: renderer.render(out=np.zeros((90, 320, 4), np.uint8)[:, ::2]), "side by side"),
        (
            lambda: renderer.render(out=np.broadcast_to(np.zeros((160, 4), np.uint8), (90, 160, 4))),
            "read-only",
        ),
    ]:
        with pytest.raises(ValueError, match=message):
            mistake()


def test_a_blank_frame_says_why(forest):
    with pytest.warns(placard.Notice, match="all 300 billboards are behind the camera"):
        placard.render(forest, {"eye": [0, 0, 99], "target": [0, 0, 100]})


def test_a_file_can_be_confined(tmp_path, leaf):
    (tmp_path / "job").mkdir()
    placard.save_image(leaf, tmp_path / "leaf.png")
    path = tmp_path / "job" / "scene.json"
    layers = [{"asset": "../leaf.png", "instances": [{"position": [0, 0, 0]}]}]
    path.write_text(json.dumps({"size": [50, 50], "camera": {"fit": {}}, "layers": layers}))
    assert placard.Scene.load(path, confine=tmp_path, max_memory=1 << 22, max_pixels=2500).size == (50, 50)
    for limit in [{"confine": path.parent}, {"max_memory": 9999}, {"max_pixels": 2499}]:
        with pytest.raises(placard.InputError, match=r"confined|budget"):
            placard.Scene.load(path, **limit)


def test_a_pickled_scene_needs_no_files(leaf, pyramid):
    asset = placard.cutout(placard.Asset(leaf, height=3, normal_texture=leaf, hue_variation="#ff000080"))
    spread = np.random.default_rng(1).uniform(-9, 9, (60, 3))
    scene = placard.Scene(
        background_image=np.tile(leaf, (3, 4, 1)),
        camera={"fit": {}},
        light={"from": [1, 2, 3]},
        supersample=2,
        layers=[{"asset": asset, "mesh": pyramid, "mesh_within": 36, "instances": spread}],
    )
    pyramid.unlink()
    copy = pickle.loads(pickle.dumps(scene))
    assert np.array_equal(placard.render(copy), placard.render(scene))
    assert pickle.loads(pickle.dumps(asset)).area == asset.area < 1
    with pytest.raises(placard.InputError, match="another release"):
        pickle.loads(pickle.dumps(scene).replace(b"placard 0", b"placard 9"))


def test_another_thread_can_cancel_a_frame():
    # Faint added light hides nothing, so this would take minutes; and the timer needs the interpreter's lock.
    glow = placard.instances(np.zeros((500_000, 3)), tint=[9, 9, 9, 1])
    layer = {"asset": {"texture": WHITE_DOT}, "alpha": "add", "instances": glow}
    renderer = placard.Renderer(placard.Scene(size=(999, 999), camera={"fit": {}}, layers=[layer]))
    cancel = placard.Cancel()
    threading.Timer(0.1, cancel.cancel).start()
    with pytest.raises(placard.Cancelled):
        renderer.render(cancel=cancel)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_draws_with_its_parents_renderer(forest):
    renderer = placard.Renderer(forest, threads=3)
    expected = renderer.render(5)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(renderer.render(5)))
    child.start()
    assert np.array_equal(results.get(timeout=60), expected)
    child.join()


def test_pictures_encode_to_memory(tmp_path, leaf):
    (tmp_path / "a.png").write_bytes(placard.encode_png(leaf[::-1, 4:]))
    assert np.array_equal(placard.load_image(tmp_path / "a.png"), leaf[::-1, 4:])
    (tmp_path / "a.jpg").write_bytes(placard.encode_jpeg(leaf))
    assert abs(placard.load_image(tmp_path / "a.jpg").astype(int) - leaf)[..., :3].max() < 8
    assert len(placard.encode_jpeg(leaf, 10)) < len(placard.encode_jpeg(leaf))


def test_a_camera_is_fitted_to_the_instances_that_were_set(forest):
    renderer = placard.Renderer(forest)
    renderer.set_instances(0, np.array([[5000.0, 0, 0]]))
    assert (renderer.frame({"fit": {}}).ids == 0).mean() > 0.02


def test_errors_give_their_file_and_place_as_data(leaf, tmp_path):
    (tmp_path / "t.csv").write_text("x,y,z\n0,high,0\n")
    layer = {"asset": placard.Asset(leaf), "instances": tmp_path / "t.csv"}
    with pytest.raises(placard.Error) as caught:
        placard.Scene(size=(9, 9), camera={"fit": {}}, layers=[layer])
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, placard.InputError)
    assert (error.file, error.line, error.column, error.key) == (tmp_path / "t.csv", 2, None, "y")
    assert error.cause == '"high" is not a number'
