"""Where blocks are made: on this process's threads, or on a Dask cluster."""

import abc
import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from .._errors import BadInput, extra
from .generator import generator

Value = TypeVar("Value")

_ASSUMED_THREADS = 16  # at least, since workers may join later


class Workers(abc.ABC):
    count: int

    @abc.abstractmethod
    def submit(self, function: Callable[..., Value], *arguments: object) -> Future[Value]:
        """An argument that is an earlier future stands for its result."""

    @abc.abstractmethod
    def results(self, futures: Sequence[Future[Value]]) -> list[Value]: ...

    @abc.abstractmethod
    def close(self) -> None: ...

    @abc.abstractmethod
    def forked(self) -> "Workers":
        """Their like, for a process that has only a copy of these."""

    def share(self, value: object) -> object:
        """An argument for many tasks."""
        return value


class Threads(Workers):
    def __init__(self, count: int | None) -> None:
        self.count = count or os.cpu_count() or 1
        self._pool = ThreadPoolExecutor(self.count)

    def submit(self, function: Callable[..., Value], *arguments: object) -> Future[Value]:
        """The pool starts tasks in order, so what a task waits for is already running."""
        return self._pool.submit(
            lambda: function(*(one.result() if isinstance(one, Future) else one for one in arguments))
        )

    def results(self, futures: Sequence[Future[Value]]) -> list[Value]:
        return [future.result() for future in futures]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def forked(self) -> Workers:
        return Threads(self.count)


class Cluster(Workers):
    """Dask places the tasks, and makes again whatever a lost worker held."""

    def __init__(self, address: str) -> None:
        with extra("dask", "a scheduler"):
            from distributed import Client
        try:
            self._client: Any = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(
                f"no Dask scheduler answers at {address} ({error}). Start one with: dask scheduler"
            ) from None
        if not (threads := sum(self._client.nthreads().values())):
            logging.getLogger("waveloom").warning("Waiting for a worker. Start one with: dask worker %s", address)
        self.count = max(_ASSUMED_THREADS, threads)

    def submit(self, function: Callable[..., Value], *arguments: object) -> Future[Value]:
        future: Future[Value] = self._client.submit(_checked, generator(), function, *arguments, pure=False)
        return future

    def results(self, futures: Sequence[Future[Value]]) -> list[Value]:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            return list(self._client.gather(futures))
        except (KilledWorker, FutureCancelledError, OSError) as error:
            raise BadInput(
                f"the cluster failed ({error}). Check its workers and scheduler, then run this again."
            ) from None

    def close(self) -> None:
        self._client.close()

    def forked(self) -> Workers:
        raise BadInput("a cluster's client does not survive a fork. Spawn the process, and make the world in it.")

    def share(self, value: object) -> object:
        """As a task, since data that is only scattered is lost with its worker."""
        return self.submit(lambda: value)


def _checked(wanted: str, function: Callable[..., Value], *arguments: object) -> Value:
    if generator() != wanted:
        raise BadInput(f"a worker has Waveloom {generator()}, and this is {wanted}. Install the same on all.")
    return function(*arguments)
