"""Random crops of samples, with the camera kept true."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from depth_style_ros.geometry.camera import Camera
from depth_style_ros.training.labels import DENSE, MEASURED
from depth_style_ros.training.samples import Sample

UNKNOWN_HEIGHT_SHARE = 0.2


def slack_share(rng: np.random.Generator) -> np.ndarray:
    """A shift of -0.5 to 0.5 on each axis: often to a border, or that would hardly be seen."""
    return rng.uniform(-0.7, 0.7, 2).clip(-0.5, 0.5)


def random_crop(
    sample: Sample, size: tuple[int, int], focal_px: float, mirror: bool, rng: np.random.Generator
) -> Sample:
    """Mirror, zoom, roll, shear and shift to `size`. Labels come back at half that, float32."""
    source, (width, height) = sample.camera, size
    zoom = (
        focal_px
        / source.fx
        * math.exp(rng.normal(0, 0.1) + (rng.random() < 0.2) * rng.uniform(-0.25, 0.45))
    )
    zoom = max(zoom, 0.97 * width / source.width, 0.97 * height / source.height)
    # The view rounds its size to whole cells, which stretches it a little.
    scale = np.array([zoom * math.exp(rng.normal(0, 0.02)), zoom])
    if mirror:
        source = source.mirrored()
    roll = rng.normal(0, 0.02) * (rng.random() < 0.5)
    camber = rng.normal(0, 0.03) * (rng.random() < 0.5)  # tilts the road, and leaves walls upright
    slack = np.maximum((source.width, source.height) - np.array(size) / scale, 0)
    centre = (np.array([source.width, source.height]) - 1) / 2
    centre += slack * slack_share(rng)

    turn = np.array([[math.cos(roll), -math.sin(roll)], [math.sin(roll), math.cos(roll)]])
    linear = turn @ [[1, 0], [camber, 1]] / scale  # from crop pixels to source pixels
    shift = centre - linear @ ((np.array(size) - 1) / 2)
    cx, cy = np.linalg.solve(linear, (source.cx, source.cy) - shift)
    camera = Camera(
        width, height, source.fx * scale[0], source.fy * scale[1], cx, cy,
        source.mount_height, source.mount_pitch, (source.mount_roll or 0) + roll + camber,
    )  # fmt: skip
    if mirror:
        linear, shift = linear * [[-1], [1]], np.array([source.width - 1 - shift[0], shift[1]])

    rgb = cv2.warpAffine(
        sample.rgb, np.column_stack([linear, shift]), size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE,
    )  # fmt: skip
    # Six float16 layers are three 32-bit words, which nearest-neighbour warping copies whole.
    labels = cv2.warpAffine(
        sample.labels.view(np.int32), np.column_stack([2 * linear, shift + linear.sum(1) / 2]),
        (width // 2, height // 2), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
    )  # fmt: skip
    return Sample(rgb, labels.view(np.float16).astype(np.float32), camera)


def _move_away(labels: np.ndarray, log_factor: float) -> None:
    """Scale both layers of depth, in place."""
    labels[..., MEASURED] -= log_factor
    labels[..., DENSE] -= log_factor


def lengthened(sample: Sample, rng: np.random.Generator) -> Sample:
    """The same picture, as that of a street that is longer or shorter, through another lens."""
    camera, labels = sample.camera, sample.labels
    longer = math.exp(rng.normal(0, 0.08))
    _move_away(labels, math.log(longer))
    down = camera.down / (1, 1, longer)
    length = float(np.linalg.norm(down))
    camera = replace(
        camera,
        fx=camera.fx * longer,
        fy=camera.fy * longer,
        mount_height=camera.mount_height and camera.mount_height / length,
        mount_pitch=math.asin(down[2] / length),
    )
    return replace(sample, camera=camera)


def as_told(sample: Sample, roughness: float, rng: np.random.Generator) -> Sample:
    """The sample as a user would describe it: a rough pitch and roll, and perhaps no height."""
    camera, labels = sample.camera, sample.labels
    # Side cameras, which look across a cambered road, are commonly 0.05 radians off.
    doubt = roughness * rng.choice([0.003, 0.02, 0.045], p=[0.45, 0.35, 0.2])
    height = camera.mount_height
    if height is None or rng.random() < UNKNOWN_HEIGHT_SHARE:
        height = None
    else:
        # A slightly larger or smaller world, so that a given height outweighs familiar sizes.
        growth = rng.normal(0, 0.06)
        height *= math.exp(growth)
        _move_away(labels, growth)
    camera = replace(
        camera,
        mount_height=height,
        mount_pitch=(camera.mount_pitch or 0) + rng.normal(0, doubt),
        mount_roll=(camera.mount_roll or 0) + rng.normal(0, 0.75 * doubt),
    )
    return replace(sample, camera=camera)
