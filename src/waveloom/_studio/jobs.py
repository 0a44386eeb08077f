"""Runs a few jobs at a time on threads, and stops each when its client leaves."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError
from typing import TypeVar

import anyio
from fastapi import HTTPException, Request

from .limits import MAX_JOBS

Value = TypeVar("Value")
Pulse = Callable[[float], None]  # a job calls it now and then, and it raises if the job should stop

_PATIENCE = 2.0  # seconds that a request waits for a free place


class Ticket:
    def __init__(self, request: Request) -> None:
        self._request, self._stopped = request, threading.Event()
        self.name, self.share = request.headers.get("waveloom-job"), 0.0

    def pulse(self, share: float) -> None:
        self.share = share
        if self._stopped.is_set():
            raise CancelledError

    async def run(self, work: Callable[[Pulse], Value]) -> Value:
        """Returns only once the thread has, so that a job keeps its place for as long as it runs."""
        job = asyncio.get_running_loop().run_in_executor(None, work, self.pulse)
        try:
            while not (await asyncio.wait([job], timeout=0.05))[0]:
                if await self._request.is_disconnected():
                    raise HTTPException(499, "The client has left.")
            return job.result()
        finally:
            if not job.done():
                self._stopped.set()
                with anyio.CancelScope(shield=True):
                    await asyncio.gather(job, return_exceptions=True)


class Jobs:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MAX_JOBS)
        self._running: list[Ticket] = []

    def share_of(self, name: str) -> float:
        """How much of a job is done, as far as it has told."""
        return next((ticket.share for ticket in self._running if ticket.name == name), 0.0)

    @contextlib.asynccontextmanager
    async def ticket(self, request: Request) -> AsyncIterator[Ticket]:
        try:
            async with asyncio.timeout(_PATIENCE):
                await self._places.acquire()
        except TimeoutError:
            raise HTTPException(429, f"{MAX_JOBS} jobs are running already. Try again soon.") from None
        self._running.append(ticket := Ticket(request))
        try:
            yield ticket
        finally:
            self._running.remove(ticket)
            self._places.release()

    async def run(self, request: Request, work: Callable[[Pulse], Value]) -> Value:
        async with self.ticket(request) as ticket:
            return await ticket.run(work)
