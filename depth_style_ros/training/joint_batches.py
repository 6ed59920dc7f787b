"""Batches for the joint recipe: synthetic crops first, then real ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from depth_style_ros.data.appearance import random_appearance
from depth_style_ros.geometry.view import VIEW_MULTIPLE, geometry_cues
from depth_style_ros.training.crops import as_told, lengthened, random_crop
from depth_style_ros.training.frozen_views import FrozenViews
from depth_style_ros.training.labels import DENSE_WEIGHT, MEASURED_WEIGHT
from depth_style_ros.training.method import Batch
from depth_style_ros.training.samples import Sample, read_sample, sample_path
from depth_style_ros.training.sources import SourceFrames, draw


@dataclass(frozen=True)
class FreshViews:
    """A new view of one of the `frames` samples in `folder`, each time."""

    folder: Path
    frames: int
    focal_px: float

    def crop(self, size: tuple[int, int], rng: np.random.Generator) -> Sample:
        """A random crop, whose one layer is its image after a change of appearance."""
        sample = read_sample(sample_path(self.folder, int(rng.integers(self.frames))))
        crop = random_crop(sample, size, self.focal_px, rng.random() < 0.5, rng)
        return replace(crop, layers=(random_appearance(crop.rgb, rng),))


@dataclass(frozen=True)
class Share:
    """`count` crops of each batch come from these sources, through these views of them."""

    count: int
    sources: Sequence[SourceFrames]
    views: Sequence[FreshViews | FrozenViews]
    roughness: float  # times the usual error in the mount's angles


@dataclass(frozen=True)
class JointBatches:
    """Makes uint8 `image` and `clean` (before its change of appearance), `cues` and `labels`.

    Frozen views add `features`.
    """

    shares: Sequence[Share]
    crops: Sequence[tuple[int, int]]
    mix: float

    def __call__(self, rng: np.random.Generator) -> Batch:
        size = self.crops[int(rng.integers(len(self.crops)))]
        items = []
        for share in self.shares:
            for _ in range(share.count):
                item = self._item(share, size, rng)
                if rng.random() < self.mix:
                    _paste_strip(item, self._item(share, size, rng), rng)
                items.append(item)
        batch = {
            key: torch.from_numpy(np.array([item[key] for item in items])).permute(0, 3, 1, 2)
            for key in items[0]
        }
        # Convolutions are fastest with channels last, and arithmetic on a few channels is not.
        return {
            key: maps if key == "features" else maps.contiguous() for key, maps in batch.items()
        }

    def _item(
        self, share: Share, size: tuple[int, int], rng: np.random.Generator
    ) -> dict[str, np.ndarray]:
        for _ in range(3):  # a frame with no labels teaches little, so it is drawn again
            crop = share.views[draw(share.sources, rng)[0]].crop(size, rng)
            if crop.labels[::4, ::4, [MEASURED_WEIGHT, DENSE_WEIGHT]].any():
                break
        crop = as_told(lengthened(crop, rng), share.roughness, rng)
        return {
            **dict(zip(("image", "features"), crop.layers, strict=False)),
            "clean": crop.rgb,
            "cues": geometry_cues(crop.camera).transpose(1, 2, 0),
            "labels": crop.labels,
        }


def _paste_strip(
    item: dict[str, np.ndarray], other: dict[str, np.ndarray], rng: np.random.Generator
) -> None:
    """Replace the left or right part with another view's, so that no street is learnt by heart."""
    cells = item["image"].shape[1] // VIEW_MULTIPLE
    cut, left = int(rng.uniform(0.3, 0.7) * cells), rng.random() < 0.5
    for key, layer in item.items():
        column = cut * layer.shape[1] // cells
        strip = slice(column) if left else slice(column, None)
        layer[:, strip] = other[key][:, strip]
