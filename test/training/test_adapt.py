from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from depth_style_ros import DepthPipeline
from depth_style_ros.cli.main import app
from depth_style_ros.data.appearance import SHIFTS
from depth_style_ros.data.demo import DRIVE
from depth_style_ros.data.images import read_image
from depth_style_ros.data.sources import open_source
from depth_style_ros.data.table import FrameTable, write_table
from depth_style_ros.evaluation.robustness import median_change
from depth_style_ros.models.model import Model
from depth_style_ros.training.adapt import TOLERANCE, adapt_style
from depth_style_ros.training.statistics import Seen


def test_adapting_to_a_tinted_camera_changes_only_the_style_and_restores_depth(tmp_path):
    clean = list(islice(open_source(DRIVE), 0, 24, 6))
    tinted = [replace(f, rgb=SHIFTS["colour_cast"](f.rgb, None), depth=None) for f in clean]
    table, out = write_table(tinted, tmp_path / "drive"), tmp_path / "model"
    run = CliRunner().invoke(app, ["adapt", str(table), "--minutes", "0.05", "--out", str(out)])
    assert run.exit_code == 0, run.output
    assert read_image(out / "before_after.jpg").std() > 10
    shipped, adapted = Model.load("fast").depth.state_dict(), Model.load(out).depth.state_dict()
    assert all(torch.equal(shipped[key], adapted[key]) for key in shipped)
    before, after = DepthPipeline.load(device="cpu"), DepthPipeline.load(out, "cpu")
    styled = [p(tinted[1].rgb, clean[1].camera).styled.mean((0, 1)) for p in (before, after)]
    assert np.ptp(styled[1]) < 0.5 * np.ptp(styled[0])
    reference = before(clean[1].rgb, clean[1].camera).depth
    assert median_change(after(tinted[1].rgb, clean[1].camera).depth, reference) < 0.08


def test_frames_that_need_no_adaptation_leave_the_model_as_it_is(data_dir):
    model, table = Model.load("fast"), FrameTable(data_dir / "kitti_val.csv")
    frames = [table[index] for index in range(0, len(table), 4)]
    seen = [Seen.of(frame.rgb, frame.camera, model.architecture.view) for frame in frames]
    assert max(adapt_style(model, seen)) < TOLERANCE
    shipped = Model.load("fast").state_dict()
    assert all(torch.equal(value, shipped[key]) for key, value in model.state_dict().items())


def test_a_change_that_no_style_undoes_leaves_the_model_as_it_is(monkeypatch):
    monkeypatch.setattr("depth_style_ros.training.adapt.STEPS", 5)
    model, rng = Model.load("fast"), np.random.default_rng(0)
    seen = [
        Seen.of(SHIFTS["noise"](frame.rgb, rng), frame.camera, model.architecture.view)
        for frame in islice(open_source(DRIVE), 0, 24, 12)
    ]
    before, after = adapt_style(model, seen)
    assert before == after > TOLERANCE
    shipped = Model.load("fast")
    assert model.architecture == shipped.architecture
    torch.testing.assert_close(model.state_dict(), shipped.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("command", [["adapt", str(DRIVE)], ["export"]])
def test_a_folder_with_files_in_it_is_never_written_over(tmp_path, command):
    (tmp_path / "model.json").write_text("mine")
    run = CliRunner().invoke(app, [*command, "--out", str(tmp_path)])
    assert str(tmp_path) in str(run.exception)
    assert (tmp_path / "model.json").read_text() == "mine"
