import math

from resources.games.bounce import LIVES, Bounce


def follow(game):
    game.tick({"left"} if game.ball_x < game.paddle_x else {"right"})


def test_returns_score_and_speed_the_ball_up():
    game, speeds = Bounce(1), {}
    while game.score < 8:
        before = game.ball_x, game.ball_y
        follow(game)
        step = math.dist(before, (game.ball_x, game.ball_y))
        speeds[game.score] = max(speeds.get(game.score, 0), step)
    assert game.lives == LIVES and speeds[7] > 1.2 * speeds[0]


def test_game_over_waits_for_a_fresh_press_of_space():
    game = Bounce(1)
    while game.lives:
        game.tick({"space", "left"})
    for keys in [{"space"}] * 5 + [set()] * 500:
        game.tick(keys)
    assert game.lives == 0
    game.tick({"space"})
    assert (game.lives, game.score) == (LIVES, 0)
