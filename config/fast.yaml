# The `fast` model: MobileNetV4-small, taught by `accurate`. See docs/training.md.
base: accurate.yaml
method:
  crops: [[592, 176], [496, 176], [368, 240]]
  synthetic_share: 0.45
  mix: 0.3
  frozen_views: null
  style_every: 8
  encoder_rate: 0.3
  teacher: accurate
  depth_trains_style: true
  settle: 0.2
  hole_cost: 1.7
  measured: 0.8
  dense: 1
  sky: 0.5
  restore: 1.5
  adversarial: 0.005
model:
  view: {focal_px: 384, min_pixels: 56000, max_pixels: 130000}
  depth: {encoder: mobile, widths: [32, 48, 96, 128]}
data:
  real:
    kitti: {share: 4}
steps: 13000
batch_size: 14
learning_rate: 3.0e-3
