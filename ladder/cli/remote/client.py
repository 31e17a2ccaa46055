"""A site's REST API, with every way that a request can fail put in one line."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from ladder.cli.remote.credentials import is_this_machine
from ladder.cli.terminal import Failure, Unusable, warn

_TIMEOUT_SECONDS = 60
_LONGEST_RETRY_AFTER = 60
_RETRIES = 5
_PATIENCE_SECONDS = 10  # for an answer that will be asked for again


class Unreachable(Failure):
    """No answer came, or one that says to try again, perhaps after so many seconds."""

    retry_after = 0


class Refusal(Failure):
    """The site said no, and why."""

    def __init__(self, message: str, http_status: int) -> None:
        super().__init__(message)
        self.http_status = http_status


class Site:
    """Redirects are never followed, so a token or a password goes to this address alone."""

    def __init__(self, address: str, token: str | None = None) -> None:
        self.address = address
        self._has_token = token is not None
        self._http = httpx.Client(
            base_url=f"{address}/api/v1/",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=_TIMEOUT_SECONDS,
            trust_env=not is_this_machine(address),  # a proxy has its own localhost
        )

    def close(self) -> None:
        self._http.close()

    def ask(self, method: str, route: str, *needed: str, **request: Any) -> dict[str, Any]:
        """The JSON object that a route answers with, which must have the `needed` keys."""
        with self._answer(method, route, **request) as response:
            answer = _json_object(response)
        if not answer.keys() >= set(needed):
            raise self.not_a_site()
        return answer

    def insist(self, method: str, route: str, *needed: str, **request: Any) -> dict[str, Any]:
        """As `ask`, for a request that is safe to repeat. It waits out any outage."""
        waits, has_failed = pauses(), False
        while True:
            try:
                answer = self.ask(method, route, *needed, timeout=_PATIENCE_SECONDS, **request)
            except Unreachable as failure:
                if not has_failed:
                    warn(f"{str(failure).rstrip('.')}. Trying again.")
                has_failed = True
                time.sleep(max(failure.retry_after, next(waits) * random.uniform(0.5, 1)))
                continue
            if has_failed:
                warn(f"{self.address} answers again.")
            return answer

    def rows(self, route: str, *needed: str, **query: Any) -> list[dict[str, Any]]:
        """Every row of a list, page after page. Each must have the `needed` keys."""
        rows: list[dict[str, Any]] = []
        params = httpx.QueryParams(query)
        while True:
            page = self.ask("GET", route, "results", "next", params=params)
            rows += page["results"]
            if not page["next"] or not page["results"]:
                break
            params = httpx.URL(page["next"]).params  # and not its host, which would get the token
        if not all(isinstance(row, dict) and row.keys() >= set(needed) for row in rows):
            raise self.not_a_site()
        return rows

    def games(self, only: str | None = None) -> dict[str, dict[str, Any]]:
        """Each of the site's games by its name, or the one that is asked for."""
        games = {game["name"]: game for game in self.rows("games/", "name", "title")}
        if only is None:
            return games
        if only not in games:
            raise Unusable(f"{self.address} has no game {only!r}. It has: {', '.join(games)}.")
        return {only: games[only]}

    def owners(self) -> list[str]:
        """Whose bots are the caller's: their team's, to which uploads go, and their own."""
        me = self.ask("GET", "me/", "username")
        return [name for name in (me.get("team"), me["username"]) if name]

    def lines(self, route: str, query: dict[str, Any]) -> Iterator[bytes]:
        """Each whole line of an answer as it arrives."""
        with self._answer("GET", route, params=query) as response:
            rest = b""
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from lines
        if rest:
            raise Failure(f"The answer from {self.address} broke off. Try again.")

    def not_a_site(self) -> Failure:
        return Failure(f"{self.address} does not answer like an Escalera site. Check the address.")

    @contextmanager
    def _answer(self, method: str, route: str, **request: Any) -> Iterator[httpx.Response]:
        try:
            for retries_left in reversed(range(_RETRIES + 1)):
                with self._http.stream(method, route, **request) as response:
                    if response.is_success:
                        yield response
                        return
                    pause = response.headers.get("Retry-After", "")
                    is_brief = pause.isdecimal() and int(pause) <= _LONGEST_RETRY_AFTER
                    if not (method == "GET" and is_brief and retries_left):
                        raise self._failure(response, int(pause) if pause.isdecimal() else 0)
                time.sleep(int(pause))
        except httpx.HTTPError as error:
            raise Unreachable(f"The connection to {self.address} failed: {error}") from error

    def _failure(self, response: httpx.Response, retry_after: int) -> Failure:
        refusal = self._refusal(response)
        if response.status_code not in (408, 429) and not response.is_server_error:
            return refusal
        failure = Unreachable(str(refusal))
        failure.retry_after = retry_after
        return failure

    def _refusal(self, response: httpx.Response) -> Failure:
        if response.has_redirect_location:
            moved = response.headers["Location"].partition("/api/")[0]
            return Failure(
                f"{self.address} redirects to {moved}. Log in at the site's own address."
            )
        if response.status_code == 401 and not response.url.path.endswith("/tokens/"):
            problem = "did not accept your token" if self._has_token else "needs an account"
            return Failure(f"{self.address} {problem}. Run: escalera login {self.address}")
        try:
            messages = [_worded(error) for error in _json_object(response)["errors"]]
        except (KeyError, TypeError):
            if response.status_code in (404, 405):
                return self.not_a_site()
            messages = [f"{self.address} answered {response.status_code} {response.reason_phrase}."]
        return Refusal(" ".join(messages), response.status_code)


def pauses() -> Iterator[float]:
    """The seconds to wait before each new look at something that the site is still doing."""
    pause = 0.2
    while True:
        yield pause
        pause = min(pause * 1.3, 3)


def version_name(row: dict[str, Any]) -> str:
    """As the site's pages write it."""
    return f"{row['owner']}/{row['name']} v{row['version_number']}"


def _worded(error: dict[str, Any]) -> str:
    return f"{error['field']}: {error['message']}" if error["field"] else str(error["message"])


def _json_object(response: httpx.Response) -> dict[str, Any]:
    response.read()
    try:
        answer = response.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}
