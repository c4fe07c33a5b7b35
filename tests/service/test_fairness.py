"""Heavy requests keep to their limits, and leave room for light ones."""

import asyncio
import time
from types import SimpleNamespace

import pytest
from fastapi import HTTPException

from xomino import LimitReached
from xomino._kernels import Stop, Stopped
from xomino.runtime import workers
from xomino.service import exchange, exporting, lanes, pool, work
from xomino.service.messages import ExportRequest, GenerateRequest, SolveRequest

CONFIG = SimpleNamespace(memory_limit=4096)


def test_an_export_ends_at_its_limit():
    """It needs a few seconds, so it would end well if its worker had as long as a search's has."""
    request = ExportRequest(problem={"kind": "flip", "size": [250, 250]}, to="cnf", time_limit=0.01)
    with pytest.raises(LimitReached, match=r"0\.01 s"):
        pool.run(exporting.export, request, CONFIG, Stop())


def test_the_wait_for_a_worker_is_not_charged(monkeypatch):
    take = workers._Pool.take

    def take_slowly(*arguments):
        time.sleep(0.6)
        return take(*arguments)

    request = GenerateRequest(kind="flip", size=[3, 3])
    wanted = pool.run(exporting.generate, request, CONFIG, Stop())
    monkeypatch.setattr(workers._Pool, "take", take_slowly)
    monkeypatch.setattr(pool, "_GRACE", 0)
    assert pool.run(exporting.generate, request.model_copy(update={"time_limit": 0.5}), CONFIG, Stop()) == wanted


class Client:
    """A request whose client waits until it is told to hang up."""

    def __init__(self):
        self.hangs_up = asyncio.Event()

    async def receive(self):
        await self.hangs_up.wait()
        return {"type": "http.disconnect"}


class Workers:
    """In place of the processes: an export lasts until it is let go or stopped, and other work ends at once."""

    def __init__(self):
        self.running, self.most_running, self.let_go = [], 0, Stop()

    def run(self, function, request, config, stop, on_start):
        self.running.append(request)
        self.most_running = max(self.most_running, len(self.running))
        try:
            on_start()
            while function is exporting.export and not self.let_go.is_set():
                stop.check()
                time.sleep(0.002)
            return function.__name__
        finally:
            self.running.remove(request)


def test_a_crowd_of_heavy_requests_leaves_room_and_is_served_in_the_end(monkeypatch):
    monkeypatch.setattr(pool, "run", (fake := Workers()).run)
    monkeypatch.setattr(lanes, "BRIEF_SECONDS", 0.02)
    monkeypatch.setattr(lanes, "cores", lambda: 2)

    async def scenario():
        service, clients = exchange.Exchange(CONFIG), [Client() for _ in range(48)]
        heavy = ExportRequest(text="1", to="cnf")
        exports = [asyncio.create_task(service.answer(client, exporting.export, heavy)) for client in clients]
        try:
            await asyncio.sleep(0.01)
            with pytest.raises(HTTPException) as refusal:
                await service.answer(Client(), exporting.export, heavy)
            assert refusal.value.status_code == 429
            assert "/v1/jobs" not in refusal.value.detail
            assert await service.answer(Client(), work.validate, SolveRequest(text="1")) == "validate"
            assert await service.answer(Client(), exporting.generate, GenerateRequest(kind="flip")) == "generate"
            clients[20].hangs_up.set()
            with pytest.raises(Stopped):
                await exports.pop(20)
            await asyncio.sleep(0.2)
        finally:
            fake.let_go.set()
        assert await asyncio.gather(*exports) == ["export"] * 47

    asyncio.run(asyncio.wait_for(scenario(), 30))
    assert fake.most_running <= 6
