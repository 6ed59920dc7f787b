"""Retrains the style generator alone, until a camera's frames look like the training frames."""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Callable, Sequence

import cv2
import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from depth_style_ros.errors import InputError
from depth_style_ros.geometry.pictures import colour_depth
from depth_style_ros.geometry.view import metres
from depth_style_ros.models.model import Model
from depth_style_ros.networks.tone import ToneGenerator
from depth_style_ros.training.statistics import (
    Seen,
    domain_statistics,
    feature_statistics,
    level_shares,
)

STEPS, BATCH = 600, 4
LEARNING_RATE, FILTER_RATE = 2e-4, 5e-3
# Streets differ as well as cameras: between drives of one camera, the statistics' root mean
# square gap is up to about one spread. So much is left alone.
TOLERANCE = 1.0
LEVELS_KEPT_BELOW = 0.9  # of the gap before them


def adapt_style(
    model: Model, frames: Sequence[Seen], minutes: float = math.inf
) -> tuple[float, float]:
    """Fit `model.style` in place. Returns the gap to the training frames' look, before and after.

    Gaps are in spreads. The two are equal where the model is left as it was.
    """
    deadline = time.monotonic() + 60 * minutes
    if not model.statistics or model.architecture.style is None:
        raise InputError("this model has no style generator to adapt, or no feature statistics")
    model.eval().depth.requires_grad_(False)

    def measured() -> float:
        return float(_gap(model, domain_statistics(model, frames)["average"]))

    def attempt(change: Callable[[], None], enough: float) -> float | None:
        kept = copy.deepcopy(model.style), model.architecture
        change()
        if (reached := measured()) <= enough:
            return reached
        model.style, model.architecture = kept
        return None

    before = gap = measured()
    if before > TOLERANCE:
        if isinstance(model.style, ToneGenerator):
            gap = attempt(lambda: _match_levels(model, frames), LEVELS_KEPT_BELOW * gap) or gap
        # A descent that stalls has met a change that no style undoes, and makes the depth worse.
        gap = attempt(lambda: _match_features(model, frames, deadline), TOLERANCE) or gap
    return before, gap


def _gap(model: Model, average: Tensor) -> Tensor:
    gaps = (average.cpu() - model.statistics["average"]) / model.statistics["spread"]
    return gaps.square().mean().sqrt()


def _match_levels(model: Model, frames: Sequence[Seen]) -> None:
    """Give the recording the training frames' histograms, which undoes any monotone tone change."""
    table = [
        np.interp(ours, theirs, np.linspace(0, 1, 256))
        for ours, theirs in zip(level_shares(frames), model.statistics["levels"], strict=True)
    ]
    model.style.levels = torch.tensor(np.concatenate(table)).to(next(model.parameters()))
    style = model.architecture.style
    assert style is not None
    adapted = style.model_copy(update={"adapted": True})
    model.architecture = model.architecture.model_copy(update={"style": adapted})


def _match_features(model: Model, frames: Sequence[Seen], deadline: float) -> None:
    """Descend on the gap in the depth generator's features, until it is an ordinary one."""
    with torch.no_grad():
        latest = torch.stack([feature_statistics(model, seen) for seen in frames])
    optimiser = torch.optim.Adam(
        {"params": [item], "lr": FILTER_RATE if name == "filter.weight" else LEARNING_RATE}
        for name, item in model.style.named_parameters()
    )
    rng = np.random.default_rng(0)
    for _ in tqdm(range(STEPS), unit="step", disable=None, leave=False):
        chosen = rng.permutation(len(frames))[:BATCH].tolist()
        batch = torch.stack([feature_statistics(model, frames[index]) for index in chosen])
        # A batch corrects the whole recording's average, not its own few streets'.
        latest[chosen] = batch.detach()
        gap = _gap(model, latest.mean(0) + (batch - batch.detach()).mean(0))
        if gap < TOLERANCE / 2 or time.monotonic() > deadline:
            break
        optimiser.zero_grad()
        gap.backward()
        optimiser.step()


@torch.no_grad()
def picture_columns(model: Model, frames: Sequence[Seen]) -> list[np.ndarray]:
    """Three uint8 RGB columns, a frame a row: the camera's image, the styled image, the depth."""
    size = frames[0].image.shape[3], frames[0].image.shape[2]
    device, rows = next(model.parameters()).device, []
    for seen in frames:
        prediction, styled = model(seen.image.to(device) / 255, seen.cues.to(device))
        depth = colour_depth(metres(prediction[0].cpu().numpy(), size))
        rows.append([_picture(seen.image, size), _picture(styled * 255, size), depth])
    return [np.vstack(column) for column in zip(*rows, strict=True)]


def _picture(image: Tensor, size: tuple[int, int]) -> np.ndarray:
    return cv2.resize(image[0].permute(1, 2, 0).byte().cpu().numpy(), size)
