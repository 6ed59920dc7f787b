"""Depth labels for the joint recipe, from scans, from stereo matching and from a teacher."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from depth_style_ros.data.frame import Frame
from depth_style_ros.geometry.camera import Camera
from depth_style_ros.training.matching import stereo_depth

# The layers of a label map. Depths are log(1 / metres), and a weight of 0 is no label.
MEASURED, MEASURED_WEIGHT, DENSE, DENSE_WEIGHT, SKY, SKY_WEIGHT = range(6)
STEREO_WEIGHT = 0.15  # against a scanned point: matches are many, and each is less sure
SKY_DEPTH_M, SKY_DEPTH_WEIGHT = 150.0, 0.05
OUTLINE_PX = 21

Teacher = Callable[[np.ndarray, Camera], np.ndarray]  # an image's depth in metres


def label_frame(
    frame: Frame,
    size: tuple[int, int],
    exact: bool,
    teacher: Teacher | None,
    stereo_bias: float,
) -> np.ndarray:
    """Float16 (height, width, 6) at `size`. `exact` marks rendered depth, which needs no help."""
    assert frame.camera is not None
    labels = np.zeros((size[1], size[0], 6), np.float32)
    if exact:
        assert frame.depth is not None
        depth = cv2.resize(frame.depth, size, interpolation=cv2.INTER_NEAREST_EXACT)
        labels[..., DENSE] = -np.log(np.where(depth > 0, depth, 255))
        labels[..., DENSE_WEIGHT] = np.where((depth > 0) & (depth < 100), 1, 0.3)
    else:
        _add_measurements(labels, frame, size, stereo_bias)
        if teacher:
            _add_teacher(labels, frame, teacher, size)
    if frame.sky is not None:
        sky = cv2.resize(frame.sky.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        labels[..., SKY], labels[..., SKY_WEIGHT] = sky, 1
    # Only open sky is far: near an outline, that would push branches and roofs into the distance.
    is_sky = labels[..., SKY] > 0.5
    open_sky = cv2.erode(is_sky.view(np.uint8), np.ones((OUTLINE_PX, OUTLINE_PX), np.uint8))
    labels[is_sky, DENSE] = -np.log(SKY_DEPTH_M)
    labels[is_sky, DENSE_WEIGHT] = SKY_DEPTH_WEIGHT * open_sky[is_sky]
    return labels.astype(np.float16)


def _add_measurements(
    labels: np.ndarray, frame: Frame, size: tuple[int, int], stereo_bias: float
) -> None:
    assert frame.camera is not None
    if frame.right is not None and frame.baseline:
        matched = stereo_depth(frame, stereo_bias)
        matched = cv2.resize(matched, size, interpolation=cv2.INTER_NEAREST_EXACT)
        _set_measured(labels, matched, STEREO_WEIGHT)
    if frame.depth is not None:
        _set_measured(labels, _scattered(frame.depth, size), 1.0)
    # Nothing under the horizon is sky, and nor is what a scan hit. Matches stray into the sky.
    camera = frame.camera.resized(*size)
    below = camera.down[1] * camera.rays()[1] + camera.down[2] > 0.03
    labels[..., SKY_WEIGHT] = below | (labels[..., MEASURED_WEIGHT] == 1)


def _set_measured(labels: np.ndarray, depth: np.ndarray, weight: float) -> None:
    known = depth > 0
    labels[known, MEASURED], labels[known, MEASURED_WEIGHT] = -np.log(depth[known]), weight


def _scattered(depth: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Sparse depth on a smaller grid, losing no point; the nearest in a pixel wins."""
    rows, columns = np.nonzero(depth)
    order = np.argsort(-depth[rows, columns])
    rows, columns = rows[order], columns[order]
    small = np.zeros(size[::-1], np.float32)
    small_rows = ((rows + 0.5) * size[1] / depth.shape[0]).astype(int)
    small_columns = ((columns + 0.5) * size[0] / depth.shape[1]).astype(int)
    small[small_rows, small_columns] = depth[rows, columns]
    return small


def _add_teacher(labels: np.ndarray, frame: Frame, teacher: Teacher, size: tuple[int, int]) -> None:
    """The teacher's depth, bent smoothly onto the measurements."""
    assert frame.camera is not None
    depth = teacher(frame.rgb, frame.camera)
    depth = cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST_EXACT)
    taught, sky = -np.log(depth.clip(max=SKY_DEPTH_M)), np.isinf(depth)
    residual, weight = labels[..., MEASURED] - taught, labels[..., MEASURED_WEIGHT]
    weight[(weight < 1) & ((np.abs(residual) > 0.4) | sky)] = 0  # false matches
    trusted = weight * (np.abs(residual) < 0.3)
    sigma = size[0] / 120
    pull = cv2.GaussianBlur(
        np.dstack([residual * trusted, trusted]).astype(np.float32), (0, 0), sigma
    )
    labels[..., DENSE] = taught + pull[..., 0] / (pull[..., 1] + 0.01)
    labels[..., DENSE_WEIGHT] = ~sky
    labels[..., SKY] = np.where(weight == 1, 0, sky)
    labels[..., SKY_WEIGHT] = np.maximum(weight, 0.5)
