"""A chart's hooks, which helm 4 gives to a post-renderer and helm 3 installs as the chart makes them."""

from dataclasses import replace

from vaplint.model.documents import Document
from vaplint.model.objects import HELM_HOOK_ANNOTATION
from vaplint.model.tri import NO, YES, Tri
from vaplint.parse import Index
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.forms import differing
from vaplint.sources.render.job import Capabilities, Job, Rendered

_IF_UNPATCHED = "it is a hook of its chart, and a deployer that uses helm 3 does not patch hooks"


def with_unpatched_hooks(patched: Job, chart: Job, patches_hooks: Tri, gates: Kinds) -> Job:
    """Gives a patched chart its hooked gates as the chart makes them. With MAYBE, it has them in both forms."""
    if patches_hooks is YES or not chart.shows_gate:
        return patched

    def render(capabilities: Capabilities) -> Rendered:
        rendered = patched.render(capabilities)
        made = gates.find(chart.render(capabilities).objects) if rendered.text is not None else ()
        hooks = [gate for gate in made if HELM_HOOK_ANNOTATION in gate.annotations]
        if not hooks:
            return rendered
        if patches_hooks is NO:
            names = set(map(_name, hooks))
            others = (own for own in rendered.objects.find(None) if _name(own) not in names)
            return replace(rendered, objects=Index(documents=(*others, *hooks)))
        changed = differing(hooks, gates.find(rendered.objects))
        doubted = (replace(hook, doubt=hook.doubt or _IF_UNPATCHED) for hook in changed)
        return replace(rendered, objects=Index.of([rendered.objects, Index(documents=doubted)]))

    return replace(patched, key=(patched.key, patches_hooks), render=render)


def _name(document: Document) -> tuple[str, str, str]:
    return document.kind, document.namespace, document.name
