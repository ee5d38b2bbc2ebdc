import pytest

from agents.pool.threads import ThreadTuner


def threads_used(rates, seconds, tuner_and_log=None, cores=8):
    """The thread count of each update, on a machine that makes so many a second with each."""
    tuner, chosen = tuner_and_log or new_tuner(cores)
    used = []
    while seconds > 0:
        used.append(chosen[-1])
        tuner.note_update(1 / rates[chosen[-1]])
        seconds -= 1 / rates[used[-1]]
    return used


def new_tuner(cores):
    chosen = []
    return ThreadTuner(cores, chosen.append), chosen


@pytest.mark.parametrize(
    "rates, cores, best",
    [
        ({1: 10, 2: 18, 4: 30, 8: 12}, 8, 4),
        ({1: 10, 2: 18, 4: 30, 8: 50}, 64, 8),
        ({1: 10, 2: 10.5}, 8, 1),
        ({1: 10, 2: 18}, 3, 2),
        ({1: 10}, 1, 1),
    ],
)
def test_it_settles_on_the_fewest_threads_that_pay(rates, cores, best):
    used = threads_used(rates, 300, cores=cores)
    assert used.count(best) > 0.9 * len(used)


def test_it_gives_threads_back_when_the_machine_gets_busy():
    tuner = new_tuner(8)
    assert threads_used({1: 10, 2: 18, 4: 30, 8: 12}, 30, tuner)[-1] == 4
    assert threads_used({1: 10, 2: 6, 4: 2, 8: 1}, 200, tuner)[-1] == 1
