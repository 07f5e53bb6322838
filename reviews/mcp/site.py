"""The site's API, with each failure turned into a sentence that an assistant can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import httpx2

from reviews.mcp import USER_AGENT

_PAGE_SIZE = 500
_TIMEOUT = httpx2.Timeout(600, connect=10)  # A large zip is unpacked before the site answers.


class SiteError(Exception):
    """The site refused, or could not be asked. The message says why."""


class Site:
    def __init__(self, url: str, token: str) -> None:
        if not (token and token.isascii() and token.isprintable()):
            raise SiteError("Set ASSAY_TOKEN to a token from “API tokens” in your account's menu.")
        self.url = url
        headers = {"Authorization": f"Bearer {token}", "User-Agent": USER_AGENT}
        self._http = httpx2.Client(base_url=f"{url}/api/v1", headers=headers, timeout=_TIMEOUT)

    def get(self, path: str, **query: Any) -> Any:
        given = {name: value for name, value in query.items() if value is not None}
        return self._json("GET", path, params=given)

    def post(self, path: str, **content: Any) -> Any:
        return self._json("POST", path, **content)

    def delete(self, path: str) -> None:
        with self.stream("DELETE", path):
            pass

    def items(self, path: str, **query: Any) -> Iterator[dict[str, Any]]:
        for offset in count(0, _PAGE_SIZE):
            page = self.get(path, **query, limit=_PAGE_SIZE, offset=offset)
            yield from page["items"]
            if offset + _PAGE_SIZE >= page["count"]:
                return

    @contextmanager
    def stream(self, method: str, path: str, **content: Any) -> Iterator[httpx2.Response]:
        try:
            with self._http.stream(method, path, **content) as answer:
                if not answer.is_success:
                    raise SiteError(self._refusal(answer))
                yield answer
        except httpx2.HTTPError as error:
            said = f"Assay cannot be reached at {self.url} ({type(error).__name__}). See ASSAY_URL."
            raise SiteError(said) from error

    def _json(self, method: str, path: str, **content: Any) -> Any:
        with self.stream(method, path, **content) as answer:
            answer.read()
        try:
            return answer.json()
        except ValueError as error:
            raise SiteError(self._not_assay(answer)) from error

    def _refusal(self, answer: httpx2.Response) -> str:
        answer.read()
        try:
            problem = answer.json()["error"]
            details = [f"{each['where']}: {each['message']}." for each in problem["details"]]
        except (ValueError, KeyError, TypeError):
            return self._not_assay(answer)
        if problem["code"] == "unauthenticated":
            return f"{self.url} refuses ASSAY_TOKEN. It is mistyped or revoked."
        return " ".join([problem["message"], *details])

    def _not_assay(self, answer: httpx2.Response) -> str:
        return f"{self.url} answered {answer.status_code}, and not as Assay does. See ASSAY_URL."
