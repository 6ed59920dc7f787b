"""`depth-style adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from depth_style_ros.cli import options
from depth_style_ros.errors import InputError

MOST_FRAMES = 200


def adapt(
    source: Annotated[Path, typer.Argument(help="A folder, video, bag or frame table.")],
    out: Annotated[Path, typer.Option(help="The new model's folder.")],
    minutes: Annotated[float, typer.Option(min=0.01, help="The longest that it trains.")] = 8,
    model: options.Model = "fast",
    intrinsics: options.Intrinsics = None,
    calibration: options.CalibrationFile = None,
    rectified: options.Rectified = options.Pixels.auto,
    mount_pitch: options.MountPitch = None,
    topic: options.Topic = None,
) -> None:
    """Fit the style generator to a recording from your camera. It needs no depth labels.

    Example: depth-style adapt my_drive/ --calibration camera.yaml --out models/my_camera
    """
    from itertools import islice

    import numpy as np

    from depth_style_ros.data.images import write_image
    from depth_style_ros.data.sources import calibrated, open_source
    from depth_style_ros.files import require_new

    require_new(out)
    camera = options.camera_override(intrinsics, calibration, rectified, None, mount_pitch, None)
    recording = open_source(source, camera, topic)

    from depth_style_ros.inference.engine import has_cuda
    from depth_style_ros.models.model import Model
    from depth_style_ros.training.adapt import TOLERANCE, adapt_style, picture_columns
    from depth_style_ros.training.statistics import Seen

    network = Model.load(model).to("cuda" if has_cuda() else "cpu")
    readable = recording.readable(lambda error: typer.echo(f"skipped: {error}", err=True))
    frames = [
        Seen.of(frame.rgb, calibrated(frame), network.architecture.view)
        for frame in islice(readable, 0, None, len(recording) // MOST_FRAMES + 1)
    ]
    if not frames:
        raise InputError(f"{source} has no readable frames")
    shown = frames[:: len(frames) // 4 + 1]
    before = picture_columns(network, shown)
    gap, left = adapt_style(network, frames, minutes)
    verdict = f"adapted, to {left:.2f}"
    if left == gap:
        reason = "adapting did not close it" if gap > TOLERANCE else "within it"
        verdict = f"{reason}, so the style generator is unchanged"
    print(f"the gap to the training frames is {gap:.2f}, and {TOLERANCE:g} is ordinary: {verdict}")
    network.save(out, self_contained=True)
    write_image(out / "before_after.jpg", np.hstack(before + picture_columns(network, shown)[1:]))
    print(f"wrote the model to {out}, from {len(frames)} frames")
    print(f"{out / 'before_after.jpg'} shows the camera, then style and depth before and after")
