"""The shipped models' method: both generators, on synthetic and real frames together."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from depth_style_ros.errors import InputError
from depth_style_ros.models.description import find_model
from depth_style_ros.networks.discriminator import patch_discriminator
from depth_style_ros.networks.encoders import FoundationEncoder
from depth_style_ros.networks.metric import MetricGenerator
from depth_style_ros.settings import Settings
from depth_style_ros.training.frozen_views import FrozenViews
from depth_style_ros.training.joint_batches import FreshViews, JointBatches, Share
from depth_style_ros.training.losses.adversarial import (
    ImagePool,
    adversarial_loss,
    discriminator_loss,
)
from depth_style_ros.training.losses.depth import gradient_matching, relative_error, sky_loss
from depth_style_ros.training.method import Batch, Losses, Method, Sampler
from depth_style_ros.training.muon import Muon
from depth_style_ros.training.precision import use_bfloat16
from depth_style_ros.training.recipe import Domain, Recipe
from depth_style_ros.training.samples import prepare_samples
from depth_style_ros.training.sources import SourceFrames

STORED_ZOOM = 1.35  # samples keep this much more detail than the view, for crops that zoom in


class JointOptions(Settings):
    crops: tuple[tuple[int, int], ...] = Field(((448, 160), (320, 224)), min_length=1)
    synthetic_share: float = Field(0.35, gt=0, lt=1)
    mix: float = Field(0, ge=0, le=1, description="The share of crops that join two views.")
    teacher: str | None = Field(None, description="A model that labels the real frames densely.")
    frozen_views: int | None = Field(
        None, gt=0, description="Run the frozen encoder once, on up to this many views a source."
    )
    encoder_rate: float = Field(1, gt=0, description="Times learning_rate, for the encoder.")
    style_rate: float = Field(0.3, gt=0, description="Times learning_rate, for the style stage.")
    style_every: int = Field(1, ge=1, description="Train the style stage on every n-th step.")
    depth_trains_style: bool = True
    settle: float = Field(0, ge=0, le=1, description="The last share of steps: BatchNorm is fixed.")
    weight_decay: float = Field(0.05, ge=0)
    hole_cost: float = Field(1.7, gt=0, description="A hole in a surface over a point in the sky.")
    # The weights of the loss terms.
    measured: float = Field(1, ge=0)
    dense: float = Field(1, ge=0)
    edges: float = Field(1, ge=0)
    sky: float = Field(0.5, ge=0)
    restore: float = Field(0.5, ge=0)
    keep: float = Field(0.15, ge=0)
    adversarial: float = Field(0.03, ge=0)


class Joint(Method):
    """Depth from exact, scanned, matched and taught labels; style from a discriminator.

    The style generator also learns to undo the changes of appearance made to its input.
    """

    Options = JointOptions
    domains: ClassVar[tuple[Domain, ...]] = ("synthetic", "real")
    options: JointOptions

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        crops = self.options.crops
        if not isinstance(self.model.depth, MetricGenerator) or recipe.batch_size < 2:
            raise InputError("the joint method needs the metric depth network, and batch_size 2 up")
        if any(side % 16 or side < 64 for crop in crops for side in crop):
            raise InputError("crops: each side must be a multiple of 16, from 64 up")
        if self.options.frozen_views and not isinstance(
            self.model.depth.encoder, FoundationEncoder
        ):
            raise InputError("frozen_views needs the foundation encoder")
        if self.options.teacher:
            find_model(self.options.teacher)
        count = round(recipe.batch_size * self.options.synthetic_share)
        self.synthetic_count = min(max(count, 1), recipe.batch_size - 1)
        # The discriminator sees, at half resolution, the corner that all crops have.
        self.patch = min(crop[1] for crop in crops) // 2, min(crop[0] for crop in crops) // 2
        self.discriminator = patch_discriminator(3, width=16, layers=3, norm="none")
        self.pool = ImagePool(50, (3, *self.patch))

    def sampler(self, folder: Path) -> Sampler:
        shares = []
        counts = self.synthetic_count, self.recipe.batch_size - self.synthetic_count
        for domain, count in zip(self.domains, counts, strict=True):
            views = [
                self._views(frames, folder / "samples" / domain / name, domain == "synthetic")
                for name, frames in zip(self.recipe.data[domain], self.sources[domain], strict=True)
            ]
            # A real frame's own mount angles are already rough.
            shares.append(Share(count, self.sources[domain], views, 0.4 if domain == "real" else 1))
        return JointBatches(shares, self.options.crops, self.options.mix)

    def _views(self, frames: SourceFrames, folder: Path, exact: bool) -> FreshViews | FrozenViews:
        options, spec = self.options, self.recipe.model.view
        device = "cuda" if torch.cuda.is_available() else "cpu"
        teacher = None if exact else options.teacher
        prepare_samples(frames, folder, STORED_ZOOM * spec.focal_px, exact, teacher, device)
        if not options.frozen_views:
            return FreshViews(folder, len(frames), spec.focal_px)
        depth: Any = self.model.depth.to(device)
        bfloat16 = use_bfloat16(self.recipe.precision, torch.device(device))

        @torch.no_grad()
        def encode(rgb: np.ndarray) -> np.ndarray:
            image = torch.from_numpy(rgb).to(device).permute(2, 0, 1)[None] / 255
            with torch.autocast(device, torch.bfloat16, bfloat16):
                features = depth.encoder.frozen_features(depth.normalised(image))
            return features[0].permute(1, 2, 0).half().cpu().numpy()

        views = FrozenViews(folder, len(frames), options.frozen_views)
        views.prepare(spec, np.max(options.crops, 0), encode)
        return views

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        options, rate = self.options, self.recipe.learning_rate
        factors = dict.fromkeys(self.model.parameters(), 1.0)
        factors |= dict.fromkeys(self.model.style.parameters(), options.style_rate)
        encoder: Any = self.model.depth.encoder
        factors |= dict.fromkeys(encoder.parameters(), options.encoder_rate)
        # Decay would pull the style generator's filter away from the identity.
        decayed = {item for item in self.model.depth.parameters() if item.ndim > 1}
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for item, factor in factors.items():
            if item.requires_grad:
                key = rate * factor, options.weight_decay * (item in decayed)
                groups.setdefault(key, []).append(item)
        settings = [
            {"params": items, "lr": lr, "weight_decay": decay, "use_fallback": not decay}
            for (lr, decay), items in groups.items()
        ]
        generators = Muon(settings, momentum=0.9, nesterov=True, betas=(0.9, 0.98))
        judge = torch.optim.AdamW(self.discriminator.parameters(), 4e-4, (0.5, 0.999))
        return {"generator": generators, "depth": generators, "discriminator": judge}

    def phases(self, step: int) -> list[str]:
        """The "depth" phase leaves the style generator be, which saves a quarter of a step."""
        # A small batch's own statistics add noise to its depths, so the run ends without them.
        for layer in self.model.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.train(step < (1 - self.options.settle) * self.recipe.steps)
        styling = self.recipe.model.style and step % self.options.style_every == 0
        return ["generator", "discriminator"] if styling else ["depth"]

    def losses(self, phase: str, batch: Batch) -> Losses:
        if phase == "discriminator":
            synthetic = self._patch(batch["clean"][: self.synthetic_count] / 255)
            styled = self.pool(self._patch(self.pictures["styled"][: self.synthetic_count]))
            loss = discriminator_loss(self.discriminator, synthetic, styled, "least_squares")
            return {"discriminator": loss}
        terms, styled, inverse = self._generator_losses(batch, styling=phase == "generator")
        real = slice(self.synthetic_count, None)
        self.pictures = {
            "camera": batch["image"][real][:4] / 255,
            "styled": styled[real],
            "depth": 4 * inverse[real],
        }
        return terms

    def _generator_losses(self, batch: Batch, styling: bool) -> tuple[Losses, Tensor, Tensor]:
        options = self.options
        with torch.set_grad_enabled(styling):
            styled = self.model.style(batch["image"] / 255)
        seen = styled if options.depth_trains_style else styled.detach()
        inverse, sky_logit = self.model.depth(seen, batch["cues"], batch.get("features")).split(
            1, 1
        )
        measured, is_measured, dense, is_dense, sky, is_judged = batch["labels"].split(1, 1)
        log_inverse = inverse.log()
        terms = {
            "measured": relative_error(measured - log_inverse, is_measured),
            "dense": relative_error(dense - log_inverse, is_dense),
            "edges": gradient_matching(dense - log_inverse, is_dense),
            "sky": sky_loss(sky_logit, sky, is_judged * (sky + options.hole_cost * (1 - sky))),
        }
        if styling:
            count = self.synthetic_count
            change = (styled - batch["clean"] / 255).abs().mean((1, 2, 3))
            logits = self.discriminator(self._patch(styled[count:]))
            terms["restore"], terms["keep"] = change[:count].mean(), change[count:].mean()
            terms["adversarial"] = adversarial_loss(logits, 1.0, "least_squares")
        weighted = {name: getattr(options, name) * value for name, value in terms.items()}
        return weighted, styled.detach(), inverse.detach()

    def _patch(self, images: Tensor) -> Tensor:
        return F.avg_pool2d(images, 2)[:, :, : self.patch[0], : self.patch[1]] * 2 - 1
