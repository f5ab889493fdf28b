import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import placard
import placard.cluster


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_the_regions_of_a_picture_join_up(client, forest):
    pictures = list(placard.cluster.render(client, forest, [7, 2], region_size=37))
    assert np.array_equal(pictures, [placard.render(forest, 7), placard.render(forest, 2)])


def test_a_workers_error_reaches_the_caller(client, forest):
    with pytest.raises(placard.InputError, match="frame: is 99"):
        list(placard.cluster.render(client, forest, [99]))


def test_frames_are_the_same_when_a_worker_is_killed_midway(client, forest):
    victim = next(iter(client.run(os.getpid).values()))
    renderer = placard.Renderer(forest)
    count = 0
    for picture in placard.cluster.render(client, forest):
        assert np.array_equal(picture, renderer.render(count))
        count += 1
        if count == 10:
            os.kill(victim, signal.SIGKILL)
    assert count == 40
    client.wait_for_workers(2, timeout=60)
    assert victim not in client.run(os.getpid).values()
