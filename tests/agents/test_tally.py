from agents.pool.tally import Tally
from core.run.metrics import EpisodeRow, Status


def tally_of(*games):
    rows = [EpisodeRow(0, score, score, 10, "game_over", rate) for score, rate in games]
    return Tally(Status(), rows)


def test_random_play_and_explorers_do_not_count_as_the_agents_score():
    status = tally_of((2, 1), (4, 1), (10, 0.4), (50, 0.01), (None, 0.01)).status
    assert (status.random_score, status.recent_score, status.episodes) == (3, 50, 5)


def test_a_dip_may_replace_the_best_agent_but_a_collapse_may_not():
    good = [(100, 0)] * 10
    assert tally_of(*good, (70, 0)).is_at_its_best
    assert not tally_of(*good, (0, 0)).is_at_its_best
