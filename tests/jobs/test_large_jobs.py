import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from distributed import Client

from asqp.analysis import batch
from asqp.analysis.facts import Choices
from asqp.errors import InputError
from asqp.jobs.spool import open_spool
from asqp.jobs.workers import Job
from asqp.models.onnx_encoder import usable_threads
from asqp.tables.inputs import Inputs


@pytest.fixture
def many(sample_csv, tmp_path):
    header, rows = sample_csv.read_text("utf-8").split("\n", 1)
    (tmp_path / "many.csv").write_text(f"{header}\n{rows * 6}", "utf-8")
    return tmp_path / "many.csv"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes(many, asqp, analyze, capsys, sample_csv, tmp_path, stop):
    output, spool = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial/records.jsonl"
    output.write_text("earlier")
    code = (
        "from asqp import cli; from asqp.analysis import batch; batch._BATCH_ROWS = 30; cli.main()"
    )
    command = [sys.executable, "-c", code, "analyze", many, "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (spool.exists() and spool.stat().st_size > 10_000):
            time.sleep(0.02)
        process.send_signal(stop)
        message = process.stderr.read()
    assert process.returncode != 0 and output.read_text() == "earlier"
    assert stop == signal.SIGKILL or message.splitlines()[-1].startswith("Interrupted")
    spool.write_bytes(spool.read_bytes()[:-10])

    for mistake in [["--text-column", "txet"], ["--model", "nothing"], ["missing.csv"]]:
        assert mistake[-1] in asqp("analyze", many, "-o", output, *mistake)
    assert asqp("analyze", many, "-o", output, "--group-column", "type") == 0
    assert "Resuming after" in capsys.readouterr().err
    expected = [
        {**record, "row": row, "repeat": row > 90}
        for row, record in enumerate(analyze(sample_csv, "--group-column", "type") * 6, 1)
    ]
    assert [json.loads(line) for line in output.read_bytes().splitlines()] == expected
    assert not spool.parent.exists()


def test_another_job_starts_afresh_and_not_at_once(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_spool(tmp_path / "o.csv", "a") as spool:
        spool.append([{"row": 1}])
        with pytest.raises(InputError, match="Another run"), open_spool(tmp_path / "o.csv", "a"):
            pass
        raise KeyboardInterrupt
    with open_spool(tmp_path / "o.csv", "b") as spool:
        assert spool.done == 0


def test_processes_give_the_local_result(analyze, sample_csv, monkeypatch):
    monkeypatch.setattr(batch, "_BATCH_ROWS", 10)
    assert analyze(sample_csv, "--jobs", 2) == analyze(sample_csv)


def test_a_cluster_that_loses_a_worker_gives_the_local_result(sample_csv, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["distributed.cli.dask_worker", address, "--nthreads", "2", *local]
    commands = [["distributed.cli.dask_scheduler", "--port", str(port), *local], worker, worker]
    processes = [
        subprocess.Popen([sys.executable, "-m", *c], cwd=tmp_path, start_new_session=True)
        for c in commands
    ]
    rows = list(Inputs([sample_csv], Choices()))
    work = [rows[i : i + 5] for i in range(0, len(rows), 5)]
    try:
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            assert client.submit(usable_threads).result() == 2
        results = []
        for records in Job(cluster=address).run(work):
            results.append(records)
            if len(results) == 4:
                os.killpg(processes[1].pid, signal.SIGKILL)
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    assert results == list(Job().run(work))
