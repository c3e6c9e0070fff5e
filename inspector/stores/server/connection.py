"""The SDK's client, with its errors in users' words and its key kept safe."""

import ipaddress
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx
from langgraph_sdk import get_sync_client
from langgraph_sdk.client import SyncLangGraphClient

from inspector.model.errors import UserError
from inspector.model.secrets import MASK

# A reply of the server.
Json = Any

PAGE = 100
_TIMEOUT = httpx.Timeout(60, connect=5)
_LONGEST_DETAIL = 300


class Unreachable(UserError):
    """It may pass by itself."""


class Missing(UserError):
    """The server has no such thread, run or item."""


class Connection:
    def __init__(self, address: str) -> None:
        url = _parsed(address)
        self.target = str(url).rstrip("/")
        self.name = self.target.partition("://")[2]
        self.problem: str | None = None
        self.on_problem: Callable[[], None] = lambda: None
        self.closed = threading.Event()
        self._sends_key = may_send_key(url)
        try:
            with get_sync_client(url=self.target) as default:
                headers = default.http.client.headers
        except UnicodeError:
            raise UserError("The API key in the environment holds a character that no key has.") from None
        self._key = headers.get("x-api-key", "")
        if not self._key.isprintable():
            raise UserError("The API key in the environment holds a line break or a control character.")
        if not self._sends_key:
            headers.pop("x-api-key", None)
        # The SDK's own transport tries a refused connection for eight seconds before it says so.
        self._http = httpx.Client(
            base_url=url, headers=headers, timeout=_TIMEOUT, transport=httpx.HTTPTransport()
        )
        self._client = SyncLangGraphClient(self._http)

    def close(self) -> None:
        self.on_problem = lambda: None
        self.closed.set()
        self._http.close()

    @contextmanager
    def client(self) -> Iterator[SyncLangGraphClient]:
        """Whatever goes wrong with a call, or with reading its reply, becomes a `UserError`."""
        try:
            yield self._client
        except httpx.HTTPStatusError as error:
            refusal = self._refusal(error)
            self._note(str(refusal) if isinstance(refusal, Unreachable) else None)
            raise refusal from None
        except httpx.HTTPError as error:
            self._note(f"Cannot reach {self.name}: {self._detail(error)}.")
            raise Unreachable(self.problem) from None
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(
                f"{self.name} does not answer as an Agent Server does: {self._detail(error)}."
            ) from None
        except RuntimeError:
            if not self.closed.is_set():
                raise
            raise UserError(f"The connection to {self.name} is closed.") from None
        self._note(None)

    def _note(self, problem: str | None) -> None:
        if problem != self.problem:
            self.problem = problem
            self.on_problem()

    def _refusal(self, error: httpx.HTTPStatusError) -> UserError:
        status = error.response.status_code
        said = f"{self._detail(error)} (HTTP {status})"
        if status in (401, 403):
            return UserError(f"{self.name} refused access: {said}. {self._key_advice()}")
        if status == 404:
            return Missing(f"{self.name} says: {said}.")
        if status in (429, 502, 503, 504):
            return Unreachable(f"{self.name} is not available: {said}.")
        return UserError(f"{self.name} refused the request: {said}.")

    def _key_advice(self) -> str:
        if not self._sends_key:
            return "An API key is never sent to another machine over plain http. Use an https address."
        return f"{'Check the key in' if self._key else 'Set'} LANGGRAPH_API_KEY or LANGSMITH_API_KEY."

    def _detail(self, error: Exception) -> str:
        text = str(error).replace(self._key, MASK) if self._key else str(error)
        return text.strip().partition("\n")[0][:_LONGEST_DETAIL].rstrip(".") or type(error).__name__


def may_send_key(url: httpx.URL) -> bool:
    if url.scheme == "https" or url.host == "localhost":
        return True
    try:
        return ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return False


def paged(fetch: Callable[..., Sequence[Json]], size: int = PAGE, **query: Any) -> Iterator[Json]:
    """Fetches each page when it is reached."""
    for offset in itertools.count(0, size):
        page = fetch(limit=size, offset=offset, **query)
        yield from page
        if len(page) < size:
            return


def _parsed(address: str) -> httpx.URL:
    """The address is never quoted, since it may hold a secret."""
    try:
        url = httpx.URL(address.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if not url.host or url.scheme not in ("http", "https") or (url.port or 0) > 65535:
        raise UserError("That is not a server's address. It looks like http://localhost:2024.")
    if url.userinfo or url.query or url.fragment:
        raise UserError(
            "Give the server's address without a password or a query. An API key goes in LANGGRAPH_API_KEY."
        )
    return url
