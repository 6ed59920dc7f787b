"""The shipped models on real frames. The limits sit just above the figures in docs/accuracy.md."""

import numpy as np
import pytest

from depth_style_ros import DepthPipeline
from depth_style_ros.data.table import FrameTable
from depth_style_ros.evaluation.evaluate import evaluate
from depth_style_ros.evaluation.robustness import averaged, camera_changes

LIMITS = [
    ("fast", "kitti_val", "garg", 0.133),
    ("fast", "lyft_val", "none", 0.21),
    ("fast", "nuscenes_val", "none", 0.19),
    ("accurate", "kitti_val", "garg", 0.124),
    ("accurate", "nuscenes_val", "none", 0.175),
]


@pytest.mark.parametrize(("model", "table", "crop", "limit"), LIMITS)
def test_metric_error_with_no_scaling(data_dir, model, table, crop, limit):
    pipeline = DepthPipeline.load(model, "cpu")
    frames = FrameTable(data_dir / f"{table}.csv")
    scores = evaluate(lambda frame: pipeline(frame.rgb, frame.camera).depth, frames, crop)
    assert scores.metrics["abs_rel"] <= limit


def test_depth_survives_other_cameras_and_the_style_invents_nothing(data_dir):
    pipeline, table = DepthPipeline.load(device="cpu"), FrameTable(data_dir / "kitti_val.csv")
    figures = averaged(camera_changes(pipeline, table[index]) for index in range(0, len(table), 3))
    assert figures["grey_change"] < 0.1
    assert max(figures["half_size_change"], figures["crop_change"]) < 0.05
    assert figures["still_flicker"] < 0.01
    assert figures["holes_on_scans"] < 0.001
    assert figures["invented_edges"] < 0.01


def test_the_style_generator_is_neither_the_identity_nor_a_fixed_filter(data_dir):
    pipeline, frame = DepthPipeline.load(device="cpu"), FrameTable(data_dir / "kitti_val.csv")[0]
    gains = []
    for rgb in (frame.rgb, frame.rgb // 3):
        result = pipeline(rgb, frame.camera)
        seen = result.view.resample(rgb)
        assert np.abs(result.styled.astype(int) - seen).mean() > 2
        # A fixed filter would do the same to the same grey level in both images.
        gains.append(result.styled[(seen > 60) & (seen < 70)].mean() / 65)
    assert gains[1] > 1.1 * gains[0]
