"""What the user asked for, by flag and in `.vaplint.yaml`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from vaplint.model.records import record


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `vaplint check`. They win over the config file."""

    distributions: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    kubernetes_version: str | None = None
    upgrade_to: str | None = None
    gatekeeper_version: str | None = None
    config: str | None = None
    baseline: str | None = None  # "" also leaves out the config's
    allow_network: bool = False
    cluster: bool = False
    context: str | None = None
    progress: Callable[[str], None] | None = None  # told what long work is under way
    exhaustive: bool = False  # parse and render everything; the report must be the same as without it
    cache: bool = True  # keep what renderers print between runs


@record(kw_only=True)
class ChartSettings:
    """A local chart that the config says is installed in a cluster."""

    path: str
    values: tuple[str, ...] = ()  # later files win
    release: str = ""
    namespace: str = ""


@record(kw_only=True)
class ClusterSettings:
    """Facts about one cluster, or the defaults for all. Paths are relative to the working directory."""

    name: str = ""
    paths: tuple[str, ...] = ()
    charts: tuple[ChartSettings, ...] = ()
    labels: Mapping[str, str] | None = None  # by which deployers select it; None when they are not stated
    distributions: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    kubernetes_version: str | None = None
    upgrade_to: str | None = None
    gatekeeper_version: str | None = None
    namespace_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def overridden_by(self, options: Options) -> "ClusterSettings":
        return replace(
            self,
            distributions=tuple(options.distributions or self.distributions),
            profiles=(*self.profiles, *options.profiles),
            kubernetes_version=options.kubernetes_version or self.kubernetes_version,
            upgrade_to=options.upgrade_to or self.upgrade_to,
            gatekeeper_version=options.gatekeeper_version or self.gatekeeper_version,
        )


@record(kw_only=True)
class Config:
    root: str = "."  # the folder of the config file
    defaults: ClusterSettings = ClusterSettings()
    clusters: tuple[ClusterSettings, ...] = ()  # each with the defaults already filled in
    excludes: tuple[str, ...] = ()  # .gitignore patterns, from `root`
    severities: Mapping[str, str] = field(default_factory=dict)  # rule id to error, warning or off
    strict: bool = False
    baseline: str = ""
