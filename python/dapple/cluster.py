"""`dapple render` on a Dask cluster, with one worker for each GPU.

Each task is `dapple render --skip-existing` on a chunk of frames or views. So what is finished is on the shared disk
and nowhere else, and a task that is run again does only the rest of its chunk.
"""

from __future__ import annotations

import argparse
import asyncio
import logging
import math
import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from .__main__ import PROGRAM
from ._core import Error, devices

try:
    import distributed
    from tqdm.auto import tqdm
except ImportError as error:
    raise ImportError("dapple.cluster needs Dask and tqdm: install dapple[cluster]") from error

DEVICE_VARIABLE = "DAPPLE_WORKER_DEVICE"
RESOURCES = {"dapple": 1}

# Enough for a slow or lost worker's share to be spread, and few enough that loading and lead-ins cost little.
CHUNKS_PER_WORKER = 3


def worker_devices() -> list[str]:
    """This machine's usable GPUs, but for those that CUDA_VISIBLE_DEVICES leaves out; or else the CPU."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return ["cpu"]
    listed = enumerate(devices())
    return [str(index) for index, each in listed if each.is_gpu and each.assigned and not each.missing] or ["cpu"]


def _worker_specs(chosen: Sequence[str] | None, **options: Any) -> dict[str, Any]:
    # Dask cannot see the renderer's memory, since that is another process.
    shared = {"nthreads": 1, "resources": RESOURCES, "memory_limit": 0, "silence_logs": logging.WARNING, **options}
    group = uuid.uuid4().hex[:8]
    return {
        f"dapple-{group}-{index}": {"cls": distributed.Nanny, "options": {"env": {DEVICE_VARIABLE: device}, **shared}}
        for index, device in enumerate(chosen or worker_devices())
    }


@contextmanager
def local_cluster(chosen: Sequence[str] | None = None) -> Iterator[Any]:
    """A client of a scheduler on loopback, with a worker for each of these devices. Default: `worker_devices()`."""
    host = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    scheduler = {"cls": distributed.Scheduler, "options": {"port": 0, **host}}
    workers = _worker_specs(chosen, **host)
    with (
        distributed.SpecCluster(workers=workers, scheduler=scheduler, silence_logs=logging.WARNING) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.wait_for_workers(len(workers))
        yield client


def serve(scheduler: str, chosen: Sequence[str] | None = None) -> None:
    """Runs a worker for each device until the scheduler closes."""

    async def run() -> None:
        specs = _worker_specs(chosen).items()
        nannies = [await spec["cls"](scheduler, name=name, **spec["options"]) for name, spec in specs]
        await asyncio.gather(*(nanny.finished() for nanny in nannies))

    asyncio.run(run())


def _numbers_from(arguments: list[str], folder: str, on_each: Callable[[int], object]) -> None:
    """If the worker dies, so does the program, when it next writes to the pipe."""
    device = os.environ.get(DEVICE_VARIABLE)
    command = [str(PROGRAM), "render", *(["--device", device] if device else []), *arguments]
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=messages, text=True) as program:
            for line in program.stdout or ():
                on_each(int(line))
        if program.returncode != 0:
            messages.seek(0)
            cause = messages.read().rpartition("error: ")
            raise Error(cause[2].strip() if cause[1] else f"dapple render ended with status {program.returncode}")


def _list_missing(arguments: list[str], folder: str) -> list[int]:
    numbers: list[int] = []
    _numbers_from([*arguments, "--list-missing"], folder, numbers.append)
    return numbers


def _render_chunk(arguments: list[str], folder: str, first: int, last: int, topic: str) -> None:
    worker = distributed.get_worker()
    chunk = ["--frames", f"{first}:{last}", "--skip-existing", "--list-finished"]
    _numbers_from([*arguments, *chunk], folder, lambda number: worker.log_event(topic, number))


def render(
    arguments: Sequence[str | os.PathLike[str]],
    client: Any,
    *,
    chunk: int | None = None,
    retries: int = 2,
    progress: bool | Callable[[int], object] = True,
) -> list[int]:
    """Runs `dapple render` with these arguments, and returns the numbers of the pictures that were missing.

    The workers must see the same files under the same names. `progress` may be a function, which is given each
    picture's number once. If a chunk fails for good, the others are finished before `Error` is raised.
    """
    words = [os.fspath(argument) for argument in arguments]
    if not any(word.partition("=")[0] in ("--frames", "--views") for word in words):
        raise Error("a cluster renders sequences and view sets: give --frames or --views")
    if chunk is not None and chunk < 1:
        raise Error("a chunk has one picture or more")
    folder = os.getcwd()
    missing: list[int] = client.submit(_list_missing, words, folder, pure=False, resources=RESOURCES).result()
    size = chunk or max(math.ceil(len(missing) / (CHUNKS_PER_WORKER * max(len(client.nthreads()), 1))), 1)
    topic = f"dapple-{uuid.uuid4().hex}"
    awaited = dict.fromkeys(missing, True)
    failures = []
    with tqdm(total=len(missing), unit="picture", disable=progress is not True or not missing) as bar:

        def finished(number: int) -> None:
            # A retry or a late event may name a picture twice, and on another thread.
            if awaited.pop(number, False):
                bar.update()
                if callable(progress):
                    progress(number)

        client.subscribe_topic(topic, lambda event: finished(event[1]))
        options = {"pure": False, "resources": RESOURCES, "retries": retries}
        parts = [missing[start : start + size] for start in range(0, len(missing), size)]
        tasks = {
            client.submit(_render_chunk, words, folder, part[0], part[-1], topic, **options): part for part in parts
        }
        try:
            for task in distributed.as_completed(tasks):
                part = tasks[task]
                if task.status == "finished":
                    for number in part:
                        finished(number)
                else:
                    failures.append(f"{part[0]} to {part[-1]}: {'cancelled' if task.cancelled() else task.exception()}")
                task.release()  # Or else Dask would compute its result again if that worker were lost
        finally:
            client.cancel(list(tasks))
            client.unsubscribe_topic(topic)
    if failures:
        raise Error("some pictures were not rendered, and a rerun will try only those:\n" + "\n".join(failures))
    return missing


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dapple-cluster", description="Runs `dapple render` on many GPUs.")
    commands = parser.add_subparsers(dest="command", required=True)
    rendering = commands.add_parser(
        "render", help="Render a sequence or a view set", epilog="All else goes to `dapple render`.", allow_abbrev=False
    )
    rendering.add_argument("--scheduler", metavar="ADDRESS", help="Default: a cluster of this machine's GPUs")
    rendering.add_argument("--chunk", type=int, metavar="N", help="Pictures in a task. Default: 3 tasks a worker")
    rendering.add_argument("--retries", type=int, default=2, metavar="N", help="For a task that fails. Default: 2")
    workers = commands.add_parser("workers", help="Give a scheduler one worker for each of this machine's GPUs")
    workers.add_argument("scheduler", metavar="ADDRESS")
    return parser


def main() -> int:
    parser = _parser()
    options, rest = parser.parse_known_args()
    try:
        if options.command == "workers":
            serve(parser.parse_args().scheduler)
            return 0
        with ExitStack() as stack:
            client = stack.enter_context(
                distributed.Client(options.scheduler) if options.scheduler else local_cluster()
            )
            if not client.nthreads():
                print("Waiting for `dapple-cluster workers`", file=sys.stderr)
            made = render(rest, client, chunk=options.chunk, retries=options.retries)
        print(f"Rendered {len(made)} pictures" if made else "All pictures are up to date", file=sys.stderr)
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    from dapple import cluster  # Workers find tasks by their module's name

    sys.exit(cluster.main())
