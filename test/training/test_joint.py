import math
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
from accelerate import Accelerator

from depth_style_ros import DepthPipeline
from depth_style_ros.data.table import write_table
from depth_style_ros.geometry.view import ViewSpec, geometry_cues
from depth_style_ros.models.description import find_model, read_description
from depth_style_ros.synthetic.frames import random_frames
from depth_style_ros.training import labels as layer
from depth_style_ros.training.crops import lengthened, random_crop
from depth_style_ros.training.frozen_views import FrozenViews
from depth_style_ros.training.loop import train_step
from depth_style_ros.training.losses.depth import gradient_matching, relative_error, sky_loss
from depth_style_ros.training.matching import stereo_bias, stereo_depth
from depth_style_ros.training.methods.joint import JointOptions
from depth_style_ros.training.methods.registry import build_method
from depth_style_ros.training.recipe import read_recipe
from depth_style_ros.training.samples import Sample, sample_path, write_sample

CONFIG = Path(__file__).parents[2] / "config"
ONES = torch.ones(1, 1, 8, 8)


@pytest.fixture(scope="module")
def frames():
    return list(random_frames(3, seed=5, stereo=True, size=(384, 192)))


def small_method(name, frames, folder, *changes):
    table = write_table(frames, folder / "frames")
    overrides = [
        "data=null",
        f"data={{synthetic: {{a: {{path: {table}}}}}, real: {{b: {{path: {table}}}}}}}",
        "method.crops=[[96, 64]]",
        "model.view.focal_px=100",
        "method.teacher=null",
        "batch_size=4",
        "schedule=constant",
        "precision=fp32",
        *changes,
    ]
    torch.manual_seed(0)
    method = build_method(read_recipe(CONFIG / name, overrides))
    return method, method.sampler(folder)(np.random.default_rng(0))


def trained(method, batch, steps):
    optimisers = method.optimisers()
    for group in (group for item in optimisers.values() for group in item.param_groups):
        group["peak_lr"] = group["lr"]
    return [train_step(method, optimisers, batch, step, Accelerator()) for step in range(steps)]


def test_losses_match_their_closed_forms():
    assert relative_error(ONES * math.log(1.2), ONES) == pytest.approx((math.log(1.2) + 0.2) / 2)
    assert relative_error(ONES * math.log(0.5), ONES) == pytest.approx((math.log(2) + 0.5) / 2)
    assert relative_error(ONES, 0 * ONES) == 0
    ramp = ONES * torch.arange(8) * 0.1
    assert gradient_matching(ramp + 3, ONES) == pytest.approx((0.1 + 0.4) / 4)
    assert sky_loss(ONES * math.log(3), ONES, ONES) == pytest.approx(-math.log(0.75))


@pytest.mark.parametrize("seed", range(12))
def test_a_crop_keeps_the_road_where_its_camera_says(kitti_camera, seed):
    camera = replace(kitti_camera, cx=400, mount_pitch=0.03, mount_roll=0.08)
    x, y = camera.rays()
    road = camera.down[0] * x + camera.down[1] * y + camera.down[2]
    labels = np.zeros((375, 1242, 6), np.float16)
    labels[..., 0], labels[..., 1] = road, 1
    rgb = np.dstack([(road * 300 + 128).round().astype(np.uint8)] * 3)
    rng = np.random.default_rng(seed)
    crop = random_crop(Sample(rgb, labels, camera), (320, 128), 320, seed % 2, rng)
    told = geometry_cues(crop.camera)[1]
    inside = crop.labels[..., 1].reshape(32, 2, 80, 2).all((1, 3))
    labelled = crop.labels[..., 0].reshape(32, 2, 80, 2).mean((1, 3))
    pictured = (crop.rgb[..., 0].reshape(32, 4, 80, 4).mean((1, 3)) - 128) / 300
    assert np.abs(labelled - told)[inside].mean() < 1e-3
    assert np.abs(pictured - told)[inside].mean() < 1e-3


@pytest.mark.parametrize("seed", range(6))
def test_a_lengthened_street_keeps_its_road_and_the_size_of_things(kitti_camera, seed):
    def road(camera):
        x, y = camera.rays()
        return (camera.down[0] * x + camera.down[1] * y + camera.down[2]) / camera.mount_height

    camera = replace(kitti_camera, mount_pitch=0.3, mount_roll=0.1)
    labels = np.dstack([np.log(road(camera).clip(1e-3))] * 6)
    longer = lengthened(Sample(None, labels.copy(), camera), np.random.default_rng(seed))
    assert longer.camera.fx != camera.fx
    for depth in (layer.MEASURED, layer.DENSE):
        inverse = np.exp(longer.labels[200:, :, depth])
        np.testing.assert_allclose(inverse, road(longer.camera)[200:], rtol=1e-4)
        pixels_a_metre = np.exp(labels[200:, :, depth]) * camera.fx
        np.testing.assert_allclose(inverse * longer.camera.fx, pixels_a_metre, rtol=1e-4)


def test_stereo_matching_recovers_rendered_depth_and_a_known_bias(frames):
    frame = frames[0]
    matched = stereo_depth(frame)
    both = (matched > 0) & (frame.depth > 0)
    assert both.mean() > 0.1
    assert np.median(np.abs(matched[both] / frame.depth[both] - 1)) < 0.05
    shifted = [replace(f, depth=f.depth / (1 + 0.004 * f.depth)) for f in frames]
    assert stereo_bias(shifted) - stereo_bias(frames) == pytest.approx(0.004, abs=0.0015)


def test_a_teachers_labels_are_pulled_onto_the_measurements(frames):
    pipeline, frame = DepthPipeline.load(device="cpu"), replace(frames[0], right=None, sky=None)

    def teacher(rgb, camera):
        return pipeline(rgb, camera).depth

    taught = layer.label_frame(replace(frame, depth=None), (384, 192), False, teacher, 0)
    scan = np.zeros_like(frame.depth)
    scan[100::2, ::2] = 1.1 * np.exp(-taught[100::2, ::2, layer.DENSE])
    labels = layer.label_frame(replace(frame, depth=scan), (384, 192), False, teacher, 0)
    pull = (taught - labels)[..., layer.DENSE]
    assert np.median(pull[121::2, 1::2]) == pytest.approx(math.log(1.1), abs=0.01)
    assert not pull[:60].any()


def test_the_joint_method_learns_and_each_term_reaches_its_generator(frames, tmp_path):
    method, batch = small_method("fast.yaml", frames, tmp_path)
    history = trained(method, batch, 25)
    assert history[-1]["dense"] < 0.6 * history[0]["dense"]
    style, depth = method.model.style.curve.weight, method.model.depth.head.weight
    for name, term in method.losses("generator", batch).items():
        found = torch.autograd.grad(term, [style, depth], retain_graph=True, allow_unused=True)
        assert found[0].any(), name
        assert name in ("restore", "keep", "adversarial") or found[1].any(), name


def test_the_accurate_recipe_trains_only_its_own_weights(frames, tmp_path):
    method, batch = small_method("accurate.yaml", frames, tmp_path)
    sum(method.losses("generator", batch).values()).backward()
    moved = {key for key, item in method.model.named_parameters() if item.grad is not None}
    assert {"depth.skips.2.weight", "depth.encoder.middle.0.weight"} <= moved
    assert not moved & method.model.hub_keys


def test_batch_statistics_are_fixed_for_the_last_steps(frames, tmp_path):
    method, batch = small_method("fast.yaml", frames, tmp_path, "steps=4", "method.settle=0.5")
    norm, seen = method.model.depth.blocks[0][1], []
    norm.register_forward_hook(lambda layer, *_: seen.append(layer.running_mean.clone()))
    trained(method, batch, 4)
    assert [torch.equal(*pair) for pair in pairwise(seen)] == [False, True, True]


def test_the_shipped_runs_end_in_the_shipped_architecture():
    first, second = (read_recipe(CONFIG / f"shipped/fast_{run}.yaml", []) for run in (1, 2))
    assert (first.model.style, first.model.depth) == (second.model.style, second.model.depth)
    assert JointOptions.model_validate(first.method.model_extra).teacher == "accurate"
    for name, recipe in (("fast", second), ("accurate", read_recipe(CONFIG / "accurate.yaml", []))):
        assert recipe.model == read_description(find_model(name)).architecture


def test_a_frozen_view_is_cut_with_its_features_labels_and_camera_in_step(frames, tmp_path):
    frame, views = frames[0], FrozenViews(tmp_path, frames=1, count=2)
    rows = np.indices((192, 384))[0]
    labels = np.dstack([(rows - frame.camera.cy) / frame.camera.fy] * 6).astype(np.float16)
    write_sample(sample_path(tmp_path, 0), Sample(frame.rgb, labels, frame.camera))
    spec = ViewSpec(focal_px=frame.camera.fx, min_pixels=256)
    views.prepare(spec, np.array([96, 64]), lambda image: image[::16, ::16])
    for seed in range(8):
        crop = views.crop((96, 64), np.random.default_rng(seed))
        image, features = crop.layers
        assert np.array_equal(features, image[::16, ::16])
        ray_y = crop.camera.resized(48, 32).rays()[1]
        assert np.median(np.abs(crop.labels[..., 0] - ray_y)) < 0.03
