"""The stored form of logs and output: compressed JSON.

A log's steps are stored as columns, which compress to about half of what rows do.
"""

import zlib
from typing import Any

import msgspec

from engine.log import Log


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


def unpack(data: bytes | memoryview) -> Any:
    return msgspec.json.decode(zlib.decompress(data))


def pack_log(log: Log) -> bytes:
    """The players are left out: the rows name them, and an account can be deleted."""
    columns = {key: [step.get(key) for step in log["steps"]] for key in ("actor", "action", "ms")}
    if stand_ins := [at for at, step in enumerate(log["steps"]) if step.get("stand_in")]:
        columns["stand_in"] = stand_ins
    return pack(log | {"players": None, "steps": columns})


def unpack_log(data: bytes | memoryview) -> Log:
    log: Log = unpack(data)
    columns = log["steps"]
    log["steps"] = [
        {"actor": actor, "action": action} | ({} if ms is None else {"ms": ms})
        for actor, action, ms in zip(
            columns["actor"], columns["action"], columns["ms"], strict=True
        )
    ]
    for at in columns.get("stand_in", ()):
        log["steps"][at]["stand_in"] = True
    return log
