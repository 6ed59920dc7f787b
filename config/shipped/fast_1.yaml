# The first of the two runs behind the shipped `fast`: from ImageNet weights, on a smaller view.
base: ../fast.yaml
method:
  crops: [[448, 160], [448, 160], [304, 224]]
  synthetic_share: 0.42
  mix: 0.4
  style_every: 5
  encoder_rate: 0.25
  settle: 0
  weight_decay: 0.05
  hole_cost: 3.6
  sky: 0.35
  restore: 0.5
  adversarial: 0.03
model:
  view: {focal_px: 320, min_pixels: 40000, max_pixels: 110000}
steps: 10000
