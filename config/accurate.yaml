# The `accurate` model: frozen DINOv2-small and a learnt decoder. See docs/training.md.
method:
  kind: joint
  crops: [[368, 192]]
  frozen_views: 1400
  synthetic_share: 0.5
  style_every: 8
  depth_trains_style: false
  dense: 1.5
  sky: 0.35
  hole_cost: 3.6
  weight_decay: 0.1
model:
  view: {focal_px: 416, min_pixels: 72000, max_pixels: 200000}
  style: {kind: tone}
  depth: {kind: metric, encoder: foundation, widths: [32, 64, 160]}
data:
  synthetic:
    street: {path: data/synthetic}
  real:
    kitti: {path: data/kitti_train.csv, share: 12}
    # CamVid has no calibration. These cameras are estimates from its pictures.
    camvid_day:
      path: data/camvid_train.csv
      leave_out: [camvid_0006R0, camvid_0001TP]
      camera: {focal: 1.1, horizon: 0.51, mount_height: 1.3}
      share: 0.7
    camvid_dusk:
      path: data/camvid_train.csv
      leave_out: [camvid_0006R0, camvid_0016E5]
      camera: {focal: 1.1, horizon: 0.62, mount_height: 1.3}
      share: 0.3
validation: {path: data/kitti_val.csv, crop: garg}
steps: 4500
batch_size: 6
learning_rate: 4.0e-3
schedule: decay
clip_norm: 2
