"""What a rehearsal saw."""

from dataclasses import dataclass
from typing import Literal

from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.rehearse.sender import Reply

Prediction = Literal["denied", "possible", "admitted"]


@record
class Trial:
    request: BootRequest
    predicted: Prediction
    reply: Reply
    critical: bool  # its denial is fatal, an outage, or closes a cycle

    @property
    def disagrees(self) -> bool:
        return {self.predicted, self.reply.result} == {"denied", "admitted"}


@dataclass(frozen=True, order=True)
class Event:
    seconds: float
    what: Literal["ready", "denied", "admitted", "exited", "ended"]
    detail: str = ""


@record
class Restart:
    from_version: str
    events: tuple[Event, ...]
    attempt: int = 1  # the earlier ones met no denial

    @property
    def exited(self) -> bool:
        return any(event.what == "exited" for event in self.events)


@record
class Replacement:
    """Whether a workload whose pods were lost got a new one."""

    workload: str
    created: bool
    message: str = ""  # the denial


@record
class Rehearsal:
    cluster: str
    server_version: str
    trials: tuple[Trial, ...]
    refused: tuple[str, ...] = ()  # gates that the server would not load
    restart: Restart | None = None
    replacements: tuple[Replacement, ...] | None = None  # only on the occasion pods-lost

    def exit_code(self) -> int:
        denied = any(trial.critical and trial.reply.result == "denied" for trial in self.trials)
        denied |= not all(replacement.created for replacement in self.replacements or ())
        return 1 if denied or (self.restart and self.restart.exited) else 2 if self.refused else 0
