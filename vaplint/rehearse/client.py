"""A client for the rehearsal's own API server, and no other."""

import http.client
import json
import ssl
from collections.abc import Sequence
from typing import Any

from vaplint.model.records import record

UNREACHABLE = 0


@record
class Answer:
    status: int
    body: Any
    warnings: str = ""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def message(self) -> str:
        return str(self.body.get("message", "") if isinstance(self.body, dict) else self.body)


class Client:
    def __init__(self, port: int, certificate: str, token: str) -> None:
        self._port, self._certificate, self._token = port, certificate, token
        self._connection: http.client.HTTPSConnection | None = None

    def send(self, method: str, path: str, body: Any = None, user: str = "", groups: Sequence[str] = ()) -> Answer:
        headers = [
            ("Authorization", f"Bearer {self._token}"),
            ("Content-Type", "application/merge-patch+json" if method == "PATCH" else "application/json"),
            *([("Impersonate-User", user), *(("Impersonate-Group", group) for group in groups)] if user else []),
        ]
        content = b"" if body is None else json.dumps(body).encode()
        try:
            connection = self._connect()
            connection.putrequest(method, path)
            for name, value in (*headers, ("Content-Length", str(len(content)))):
                connection.putheader(name, value)
            connection.endheaders(content)
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
        except (OSError, http.client.HTTPException, ValueError) as error:
            self.close()
            return Answer(UNREACHABLE, str(error))
        is_json = "json" in response.getheader("Content-Type", "")
        return Answer(response.status, json.loads(text) if is_json else text, response.getheader("Warning", ""))

    def _connect(self) -> http.client.HTTPSConnection:
        if self._connection is None:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.load_verify_locations(self._certificate)
            self._connection = http.client.HTTPSConnection("127.0.0.1", self._port, timeout=40, context=context)
        return self._connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
