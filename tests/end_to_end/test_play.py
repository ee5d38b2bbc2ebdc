"""The Play tab, with real clicks and keys."""

import shutil

import numpy as np
import pytest
from PIL import Image

from core.recordings import recordings_in
from core.steps import Who
from core.video import read_video


def paddle_x(picture):
    return np.flatnonzero(picture[-40:, :480, 1].max(axis=0) > 200).mean()


@pytest.fixture
def play(user, trained_run, tmp_path):
    """With an agent that a friend has sent."""
    gift = shutil.copy(trained_run / "agents" / "best.safetensors", tmp_path / "gift.safetensors")
    window = user.open_app()
    user.open_tab(2)
    user.fill_in("QFileDialog", gift)
    user.click("Open a file…")
    user.wait(lambda: window.play.agent and window.isActiveWindow())
    return window.play


def test_take_over_hand_back_step_save_and_evaluate(user, play, tmp_path):
    game = play.game
    user.click("Where it looks")
    user.click("Play")
    user.wait(lambda: game.scene and game.scene.who is Who.AGENT and game.scene.heat)
    user.do("keydown", "Left")
    user.wait(lambda: game.scene.who is Who.PERSON and paddle_x(game.pixels) < 60)
    user.do("keyup", "Left")
    user.click("Hand back")
    user.wait(lambda: game.scene.who is Who.AGENT)

    user.click("Pause")
    user.qtbot.wait(300)
    moments = len(play.timeline.moments)
    user.click("Step")
    user.qtbot.wait(300)
    assert len(play.timeline.moments) == moments + 1

    for name in "game.mp4", "game.gif":
        user.fill_in("QFileDialog", tmp_path / name)
        user.click("Save clip…")
        user.wait((tmp_path / name).exists)
    frames, frame_ms = read_video(tmp_path / "game.mp4")
    assert frame_ms == 67 and len(frames) >= moments and min(map(paddle_x, frames[5:])) < 60
    assert np.abs(frames[-1] - game.pixels.astype(int)).mean() < 3
    with Image.open(tmp_path / "game.gif") as gif:
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 5 and np.abs(gif.convert("RGB") - game.pixels.astype(int)).mean() < 6

    user.type_in(play.games_to_judge, "4")
    user.click("Evaluate")
    user.wait(lambda: "over 4 games" in game.placeholder)
    assert not play.is_playing


def test_versus_begins_alike_on_both_sides_and_finds_a_winner(user, play):
    game, pictures = play.game, []
    play.link.picture.connect(pictures.append)
    user.click("Versus")
    user.click("Play")
    user.wait(lambda: len({picture[:-60, :480].tobytes() for picture in pictures}) > 3)
    yours, its = np.hsplit(pictures[-1][:-60], 2)  # above the paddles, with the ball under way
    assert np.array_equal(yours, its)
    user.do("keydown", "Right")
    user.wait(lambda: paddle_x(game.pixels) > 420)
    user.wait(lambda: play.commentary.rounds)
    user.do("keyup", "Right")
    assert "Rounds" in play.insight.history.text()
    user.do("key", "Escape")
    assert not play.is_playing


def test_recorded_games_stay_with_the_profile_and_start_a_training(user, home):
    window = user.open_app()
    user.open_tab(2)
    user.click("Record my games")
    user.wait(lambda: window.play.game.scene)
    user.do("keydown", "Left")
    user.wait(lambda: window.play.own_games.games)
    user.do("keyup", "Left")
    user.click("Stop")
    game, *_ = recordings_in(home / "profiles" / "bounce.games")
    rows = game.rows(window.setup.bench.profile)[1:]
    assert set(rows["who"]) == {Who.PERSON} and (rows["action"] == 1).mean() > 0.5

    user.open_tab(1)
    train = window.train
    user.wait(lambda: "recorded game" in train.settings.studies.text())
    user.click("Start training")
    user.wait(lambda: 0 < train.followed.status.studied_share < 1)
    user.wait(lambda: "You" in [words for _, words in train.charts.legend.entries])
    assert train.charts.score.own.value() == game.score
    user.click("Stop and save")
    user.wait(lambda: not train.is_training)
