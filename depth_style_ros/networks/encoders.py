"""Pretrained image encoders. Each returns its features from fine (stride 4) to coarse."""

from __future__ import annotations

from functools import partial

import timm
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from timm.models.vision_transformer import checkpoint_filter_fn
from torch import Tensor, nn
from torch.nn import functional as F

from depth_style_ros.errors import InputError


def hub_weights(repository: str, revision: str) -> dict[str, Tensor]:
    """A Hugging Face model's weights at a pinned commit, downloaded once."""
    try:
        return load_file(hf_hub_download(repository, "model.safetensors", revision=revision))
    except OSError as error:
        raise InputError(
            f"cannot download {repository} from huggingface.co: connect once, or use a folder "
            "that `depth-style export` made"
        ) from error


def conv_block(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    """3x3 convolution, BatchNorm, ReLU."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _in_float32_on_cpu(layer: nn.Conv2d, features: Tensor) -> Tensor:
    """oneDNN's bfloat16 depthwise gradient is so slow that it takes a fifth of a training step."""
    with torch.autocast("cpu", enabled=False):
        return nn.Conv2d.forward(layer, features.to(layer.weight.dtype)).to(features.dtype)


class MobileEncoder(nn.Module):
    """MobileNetV4-small without its classifier's wide layers."""

    channels = (32, 64, 96, 128)

    def __init__(self) -> None:
        super().__init__()
        network = timm.create_model("mobilenetv4_conv_small")
        self.conv_stem, self.bn1 = network.get_submodule("conv_stem"), network.get_submodule("bn1")
        self.blocks = nn.ModuleList(list(network.get_submodule("blocks").children())[:4])
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d) and layer.groups > 1:
                layer.forward = partial(_in_float32_on_cpu, layer)  # type: ignore[method-assign, assignment]

    def fetch_pretrained(self) -> None:
        weights = hub_weights(
            "timm/mobilenetv4_conv_small.e2400_r224_in1k",
            "331fb803779522b685cf942e15f914fb6741c1eb",
        )
        self.load_state_dict({key: weights[key] for key in self.state_dict()})

    def forward(self, image: Tensor) -> list[Tensor]:
        features = [self.bn1(self.conv_stem(image))]
        for stage in self.blocks:
            features.append(stage(features[-1]))
        return features[1:]


class FoundationEncoder(nn.Module):
    """Frozen DINOv2-small, beside a small branch for fine detail."""

    channels = (32, 64, 256)
    TAPS = (5, 8, 11)

    def __init__(self) -> None:
        super().__init__()
        # 16-pixel patches, so that both encoders take the same views.
        self.vit = timm.models.VisionTransformer(
            img_size=37 * 16, embed_dim=384, num_heads=6, init_values=1e-5, num_classes=0
        ).requires_grad_(False)
        self.fine = nn.Sequential(conv_block(3, 16, 2), conv_block(16, 32, 2))
        self.middle = conv_block(32, 64, 2)
        self.coarse = nn.Sequential(nn.Dropout2d(0.1), nn.Conv2d(3 * 384, 256, 1), nn.GELU())
        # A token knows where things lie within its patch, so it is unfolded into finer cells.
        self.unfold_fine = nn.Sequential(nn.Conv2d(256, 32 * 16, 1), nn.PixelShuffle(4))
        self.unfold_middle = nn.Sequential(nn.Conv2d(256, 64 * 4, 1), nn.PixelShuffle(2))

    def fetch_pretrained(self) -> None:
        weights = hub_weights(
            "timm/vit_small_patch14_dinov2.lvd142m", "4610ca143709d58a633b6397a74412c2c3842454"
        )
        self.vit.load_state_dict(checkpoint_filter_fn(weights, self.vit))

    def forward(self, image: Tensor, frozen: Tensor | None = None) -> list[Tensor]:
        """`frozen` stands in for the image's `frozen_features`, where they are already known."""
        fine = self.fine(image)
        coarse = self.coarse(self.frozen_features(image) if frozen is None else frozen.float())
        middle = self.middle(fine) + self.unfold_middle(coarse)
        return [fine + self.unfold_fine(coarse), middle, coarse]

    def frozen_features(self, image: Tensor) -> Tensor:
        """Three blocks' patch tokens, (N, 1152, H / 16, W / 16)."""
        vit = self.vit
        assert vit.pos_embed is not None and vit.cls_token is not None
        patches = vit.patch_embed.proj(image)
        batch, _, rows, columns = patches.shape
        positions = vit.pos_embed[:, 1:].transpose(1, 2).reshape(1, -1, 37, 37)
        patches = patches + F.interpolate(positions, (rows, columns), mode="bilinear")
        summary = (vit.cls_token + vit.pos_embed[:, :1]).expand(batch, -1, -1)
        tokens = torch.cat([summary, patches.flatten(2).transpose(1, 2)], 1)
        taps = []
        for index, block in enumerate(vit.blocks):
            tokens = block(tokens)
            if index in self.TAPS:
                taps.append(vit.norm(tokens[:, 1:]))
        return torch.cat(taps, 2).transpose(1, 2).reshape(batch, -1, rows, columns)
