"""The work units on a real cluster, which these tests start on the loopback interface."""

from concurrent.futures import Future

import psutil
import pytest

from bnsym import GaveUpError, InputError, Structure, count_functions
from bnsym.counting.pools import open_pool

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    count_functions(Structure([2] * 6))  # so that the workers find the kernel compiled
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path_factory.mktemp("dask")),
        silence_logs=50,
    )
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def test_orbits_are_decided_on_the_cluster_at_an_address(client, cli):
    address = client.scheduler.address
    run = cli("count", "--sizes", "2,3,2", "--graph", "[x3|x1:x2]", "--scheduler", address, "--json")
    assert run.json["count"] == "4006"
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 3


def test_a_count_survives_the_loss_of_a_worker(client):
    workers = client.run(lambda: psutil.Process().pid)
    victim = psutil.Process(min(workers.values()))
    kills = []

    def kill_one(task, done, total):
        if "rank 5" in task and 0 < done < total / 2 and not kills:
            victim.kill()
            kills.append(done)

    assert count_functions(Structure([2] * 8), scheduler=client, progress=kill_one).count == 17561539552946
    assert kills
    assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
    assert client.status == "running"


def test_losing_the_cluster_is_giving_up(client, tmp_path):
    def disconnect(task, _done, _total):
        if "rank 3" in task:
            second.close()

    structure, path = Structure([2] * 7), tmp_path / "state"
    second = distributed.Client(client.scheduler.address, set_as_default=False)
    with pytest.raises(GaveUpError, match="cluster"):
        count_functions(structure, scheduler=second, progress=disconnect, checkpoint=path)
    assert count_functions(structure, checkpoint=path).count == 8378070864


def test_a_closed_client_ends_the_wait_for_a_future_that_stays_pending(client, monkeypatch):
    monkeypatch.setattr("distributed.cfexecutor.ClientExecutor.submit", lambda *_: Future())
    second = distributed.Client(client.scheduler.address, set_as_default=False)
    with pytest.raises(GaveUpError, match="is closed"), open_pool(None, second) as pool:
        next(pool.results(abs, [(1,)], poll=second.close))


def test_an_unreachable_scheduler_is_one_sentence(monkeypatch):
    def refuse(*_arguments, **_options):
        raise OSError("timed out")

    monkeypatch.setattr(distributed, "Client", refuse)
    with pytest.raises(InputError, match=r"cannot reach a Dask scheduler.*timed out"):
        count_functions(Structure([2, 2, 2]), scheduler="nowhere")
