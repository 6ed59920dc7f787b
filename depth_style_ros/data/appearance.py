"""Changes of appearance, as other cameras and other weather make them."""

from __future__ import annotations

from collections.abc import Callable
from statistics import NormalDist

import cv2
import numpy as np

LUMA = np.array([0.299, 0.587, 0.114])
QUANTILES = np.array([NormalDist().inv_cdf((level + 0.5) / 256) for level in range(256)])


def tone(
    rgb: np.ndarray,
    gain: float | np.ndarray = 1.0,
    gamma: float = 1.0,
    haze: float = 0.0,
    haze_level: float | np.ndarray = 0.8,
) -> np.ndarray:
    """Uint8 RGB after a tone curve, a gain (one, or one a channel) and a veil of haze."""
    levels = (np.linspace(0, 1, 256)[:, None] ** gamma * gain * np.ones(3)).clip(0, 1)
    levels = levels * (1 - haze) + haze * haze_level
    return cv2.LUT(rgb, (levels.clip(0, 1) * 255).round().astype(np.uint8)[None])


def saturate(rgb: np.ndarray, saturation: float) -> np.ndarray:
    """0 is grey, and 1 is no change."""
    return cv2.transform(rgb, saturation * np.eye(3) + (1 - saturation) * LUMA)


def add_noise(rgb: np.ndarray, sigma: float, rng: np.random.Generator) -> np.ndarray:
    """Gaussian sensor noise, with `sigma` in 8-bit levels."""
    # Random bytes looked up in a table of quantiles cost a fifth of what normal draws do.
    draws = np.frombuffer(rng.bytes(rgb.size), np.uint8).reshape(rgb.shape)
    noise = cv2.LUT(draws, (QUANTILES * sigma).round().astype(np.int16))
    return cv2.add(rgb, noise, dtype=cv2.CV_8U)


def add_flare(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A low sun in the lens: a coloured veil that fades away from it, and a few ghosts."""
    height, width = rgb.shape[:2]
    y, x = np.mgrid[: height // 8 + 1, : width // 8 + 1].astype(np.float32) / (width / 8)
    light = np.zeros((*x.shape, 3))
    for radius in (rng.uniform(0.15, 0.6), *rng.uniform(0.01, 0.06, rng.integers(3))):
        squared = (x - rng.random()) ** 2 + (y - rng.random() * height / width) ** 2
        colour = rng.uniform(0.2, 0.8) * rng.uniform(0.3, 1, 3)
        light += np.exp(-squared / radius**2)[..., None] * colour
    return cv2.add(rgb, cv2.resize(cv2.convertScaleAbs(light, alpha=255), (width, height)))


def random_appearance(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Mostly a mild change, and sometimes a strong one."""
    strength = 1.0 if rng.random() < 0.5 else 0.35
    rgb = tone(
        rgb,
        gain=np.exp(strength * (rng.normal(0, 0.3) + rng.normal(0, 0.09, 3))),
        gamma=np.exp(rng.normal(-0.05, 0.3) * strength),
        haze=rng.uniform(0, 0.4) * strength * (rng.random() < 0.3),
        haze_level=rng.uniform(0.5, 0.9),
    )
    rgb = saturate(rgb, 0.0 if rng.random() < 0.08 else np.exp(rng.normal(0, 0.35 * strength)))
    if rng.random() < 0.12:
        rgb = add_flare(rgb, rng)
    if rng.random() < 0.25:
        rgb = cv2.GaussianBlur(rgb, (3, 3), rng.uniform(0.4, 0.9))
    return add_noise(rgb, rng.uniform(1, 7) * strength, rng) if rng.random() < 0.25 else rgb


# Fixed changes to measure with. Each is far stronger than `random_appearance`, which the
# shipped models are trained to ignore.
SHIFTS: dict[str, Callable[[np.ndarray, np.random.Generator], np.ndarray]] = {
    "haze": lambda rgb, rng: tone(rgb, haze=0.8, haze_level=np.array([0.8, 0.75, 0.6])),
    "colour_cast": lambda rgb, rng: tone(rgb, gain=np.array([1.3, 0.6, 0.2])),
    "tone_curve": lambda rgb, rng: tone(rgb, gamma=0.15),
    "noise": lambda rgb, rng: add_noise(rgb, 70, rng),
    "darkness": lambda rgb, rng: tone(rgb, gain=0.1, gamma=1.3),
}
