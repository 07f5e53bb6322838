"""A team's installation whose processes can be killed, and are then started again."""

from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

from tests.installations import Installation, Redis, free_port, until

REDIS = "Redis"


class Team:
    def __init__(self, site: Installation, redis: Redis) -> None:
        self._site, self._redis, port = site, redis, free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.kills = Counter[str]()
        self._commands = {
            "web": ["serve", "--web-only", f"--port={port}"],
            "first worker": ["worker", "--concurrency=1"],
            "second worker": ["worker", "--concurrency=1"],
            "beat": ["beat"],
        }
        self._processes = {name: site.start(*command) for name, command in self._commands.items()}
        until(lambda: self._is_up("web"))

    def next_in_line(self) -> list[str]:
        """Those that were killed least. To kill one that is still starting would prove little."""
        up = [REDIS, *filter(self._is_up, self._processes)]
        fewest = min(self.kills[name] for name in up)
        return [name for name in up if self.kills[name] == fewest]

    def kill_and_restart(self, name: str) -> None:
        self.kills[name] += 1
        if name == REDIS:
            self._redis.kill()
            self._redis.start()
            return
        process = self._processes[name]
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()
        self._processes[name] = self._site.start(*self._commands[name])

    def _is_up(self, name: str) -> bool:
        process = self._processes[name]
        if process.poll() is not None:
            raise RuntimeError(f"The {name} ended by itself:\n{process.log.read_text()}")
        if name == "web":
            return "Assay is at" in process.log.read_text()
        sockets, redis_port = process.net_connections(), urlsplit(self._redis.url).port
        return any(each.raddr and each.raddr.port == redis_port for each in sockets)
