"""One installation of Gatekeeper: its version, its flags and the webhook that policies copy."""

from collections.abc import Mapping
from dataclasses import field

from vaplint.engines.gatekeeper.behaviour import Behaviour, behaviour_of
from vaplint.model.documents import Document
from vaplint.model.gates import Webhook
from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease
from vaplint.model.tri import MAYBE, Tri
from vaplint.settings.versions import Version

VALIDATION_WEBHOOK = "validation.gatekeeper.sh"
_GO_TRUE = ("1", "t", "T", "true", "TRUE", "True")


@record(kw_only=True)
class Install:
    version: Version
    namespace: str
    flags: Mapping[str, str] = field(default_factory=dict)  # those given to the pod that generates
    generates: bool = True  # whether any pod does
    generation_doubt: str = ""  # why the pods that generate may be switched off
    webhook: Webhook | None = None
    release: ChartRelease | None = None
    operator: Document | None = None  # the operator's resource
    controllers: tuple[Document, ...] = ()
    flags_complete: bool = True
    in_input: bool = True
    assumption: str = ""
    attempts: tuple[str, ...] = ()

    @property
    def behaviour(self) -> Behaviour:
        return behaviour_of(self.version)

    def flag(self, name: str) -> str:
        """Empty when this version has no such flag."""
        defaults = self.behaviour.flags
        return self.flags.get(name, defaults[name]) if name in defaults else ""

    def is_on(self, name: str) -> Tri:
        unseen = name in self.behaviour.flags and name not in self.flags and not self.flags_complete
        return MAYBE if unseen or has_placeholder(self.flag(name)) else Tri.of(self.flag(name) in _GO_TRUE)
