"""A real scheduler and real workers, on loopback."""

import os
import signal
import types

import pytest
from scenes import centre

import dapple
from dapple import cluster

JOB = ["sliding.toml", "-o", "##.exr", "--size", "32x32", "--mode", "reference", "--samples", "32", "--fps", "5"]


def test_a_lost_worker_costs_a_retry_and_no_frame(folder):
    job = [*JOB, "--frames", "0:15", "--outputs", "ids"]
    with cluster.local_cluster(["cpu", "cpu"]) as client:
        workers = client.run(os.getpid)
        assert len(workers) == 2
        finished = []

        # Each worker has one chunk, so when the first picture is done both are busy.
        def kill_a_worker_once(number):
            if not finished:
                os.kill(next(iter(workers.values())), signal.SIGKILL)
            finished.append(number)

        assert cluster.render(job, client, chunk=8, progress=kill_a_worker_once) == list(range(16))
        assert sorted(finished) == list(range(16))
        assert len(set(workers) & set(client.nthreads())) == 1

        # The panel's edge passes the middle of the picture after 1.5 s.
        seen = [centre(dapple.read_channels(f"{number:02}.exr")["id.instance"]) for number in range(16)]
        assert seen == [seen[0]] * 8 + [seen[-1]] * 8
        assert seen[0] != seen[-1]

        (folder / "05.exr").unlink()
        assert cluster.render(job, client, progress=False) == [5]
        with pytest.raises(dapple.Error, match=r"absent\.toml"):
            cluster.render(["absent.toml", *job[1:]], client)


def test_there_is_a_worker_for_each_gpu_that_is_assigned(monkeypatch):
    facts = [(True, False, ""), (True, True, ""), (True, True, "too old"), (True, True, ""), (False, True, "")]
    listed = [types.SimpleNamespace(is_gpu=gpu, assigned=assigned, missing=why) for gpu, assigned, why in facts]
    monkeypatch.setattr(cluster, "devices", lambda: listed)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1,3")
    assert cluster.worker_devices() == ["1", "3"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert cluster.worker_devices() == ["cpu"]
