"""Frames prepared once for the joint recipe: scaled towards the view, labelled, and stored."""

from __future__ import annotations

import io
import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from depth_style_ros.data.overlap import in_background
from depth_style_ros.errors import InputError
from depth_style_ros.files import write_atomically
from depth_style_ros.geometry.camera import Camera
from depth_style_ros.inference.pipeline import DepthPipeline
from depth_style_ros.inference.torch_engine import TorchEngine
from depth_style_ros.models.model import Model
from depth_style_ros.training.labels import Teacher, label_frame
from depth_style_ros.training.matching import stereo_bias
from depth_style_ros.training.sources import SourceFrames

CAMERA_FIELDS = ("fx", "fy", "cx", "cy", "mount_height", "mount_pitch", "mount_roll")
MOST_THREADS = 16


@dataclass(frozen=True, eq=False)
class Sample:
    """An image, its `label_frame` layers and its camera, all of one size."""

    rgb: np.ndarray
    labels: np.ndarray
    camera: Camera
    layers: tuple[np.ndarray, ...] = ()  # further maps of the same field of view


def sample_path(folder: Path, index: int) -> Path:
    return folder / f"{index:06d}.npy"


def write_sample(path: Path, sample: Sample) -> None:
    values = np.array([getattr(sample.camera, key) for key in CAMERA_FIELDS], np.float64)
    content = io.BytesIO()
    for array in (values, sample.rgb, sample.labels, *sample.layers):
        np.save(content, array)
    write_atomically(path, content.getbuffer())


def read_sample(path: Path) -> Sample:
    with path.open("rb") as file:
        values, rgb, labels, *layers = (np.load(file) for _ in iter(lambda: file.peek(1), b""))
    known = {key: float(value) for key, value in zip(CAMERA_FIELDS, values, strict=True)}
    fields = {key: value for key, value in known.items() if not np.isnan(value)}
    camera = Camera(rgb.shape[1], rgb.shape[0], **fields)  # type: ignore[arg-type]
    return Sample(rgb, labels, camera, tuple(layers))


def prepare_samples(
    frames: SourceFrames,
    folder: Path,
    focal_px: float,
    exact: bool,
    teacher: str | None,
    device: str,
) -> None:
    """Store the frames that `folder` lacks, shrunk to a focal length of at most `focal_px`."""
    missing = [index for index in range(len(frames)) if not sample_path(folder, index).exists()]
    bias = stereo_bias(frames) if missing and not exact else 0.0
    taught = _teacher(teacher, device) if teacher and missing else None

    def prepare(index: int) -> None:
        frame = frames[index]
        if frame.camera is None:
            raise InputError(f"{frames.source.path}: {frame.name} has no calibration: set `camera`")
        if exact and frame.depth is None:
            raise InputError(f"{frames.source.path}: the synthetic frame {frame.name} has no depth")
        scale = min(1.0, focal_px / frame.camera.fx)
        size = round(frame.camera.width * scale), round(frame.camera.height * scale)
        rgb = cv2.resize(frame.rgb, size, interpolation=cv2.INTER_AREA)
        labels = label_frame(frame, size, exact, taught, bias)
        write_sample(sample_path(folder, index), Sample(rgb, labels, frame.camera.resized(*size)))

    title = f"labelling {frames.source.path}"
    with in_background(min(len(os.sched_getaffinity(0)), MOST_THREADS)) as submit:
        for index in tqdm(missing, title, disable=not missing, mininterval=2):
            submit(prepare, index)


@cache
def _teacher(name: str, device: str) -> Teacher:
    model = Model.load(name)
    pipeline = DepthPipeline(TorchEngine(model, device), model.architecture.view, name)
    lock = threading.Lock()  # a GPU captures one camera's graph at a time

    def teach(rgb: np.ndarray, camera: Camera) -> np.ndarray:
        with lock:
            return pipeline(rgb, camera).depth

    return teach
