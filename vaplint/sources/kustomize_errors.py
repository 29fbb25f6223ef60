"""Rewords the errors in which kustomize prints an object, a patch or a value, which may be a Secret.

Any other error is cut off where data may begin. For these, that would lose the cause or miss the data.
"""

import re

_IN_COMPONENT = re.compile(r'accumulating components: accumulateDirectory: "(.*)"')
_RESOURCE_ID = r'resid\.ResId\{Gvk:[^}]*Kind:"(\w*)"[^}]*\}, Name:"([^"]*)", Namespace:"[^"]*"\}'
# The patterns are compiled when the first error is met. A dot matches the end of a line too.
_REWORDINGS = (
    # The data stands before the cause.
    (r"(trouble configuring builtin \w+) with config: `.*?\n`", r"\1"),
    (r"(merging from generator) &\{[^}]*\}", r"\1"),
    (rf"id {_RESOURCE_ID}", r"\1 \2"),
    (r"map\[string\]interface \{\}\(nil\): yaml: unmarshal errors:\s+line \d+: (.*?) at line \d+", r"\1"),
    (r"var '\{(\S+) .*?\}'", r"var \1"),
    (r"(fieldPath|repeats the key|Patches in one|not allowed to set) `([^`]*)`", r'\1 "\2"'),
    (r"(PatchJson6902Transformer): decoding .*", r"\1: the patch is not a list of operations"),
    # A patch that cannot be parsed is tried as a file's name.
    (r"(PatchStrategicMergeTransformer): open [^\n]*: [^\n]*\n.+", r"\1: an entry is neither a patch nor a file"),
    # The data runs to the end of the error.
    (r"literal sources .*expected key=value.*", "an entry of a generator is not of the form key=value"),
    (r'(?::| from)? \[patch: ".*', " in the kustomization"),
    (r"(must specify a target for patch|patch appears to be empty)\b.*", r"\1"),
    (r"(out of bounds for) value .*", r"\1 the value"),
    (r"(has invalid utf8 bytes|is not a string|produces ID conflict) ?: .*", r"\1"),
    (r": node contents:.*", ""),
    # The cause is buried. kustomize tries each resource as a file and as a folder, and reports both tries.
    (r"accumulation err='accumulating resources from '[^']*': read [^']*: is a directory': ", ""),
    (r"accumulation err='(.*)': must build at directory: .*", r"\1"),
    (r"accumulating resources: ", ""),
    (r"(?:recursed accumulation of path '([^']*)': )+", r"in \1: "),
    (r"(panic: [^\n]*).*sigs\.k8s\.io/kustomize/.*", r"\1"),
    (r'(no resource matches strategic merge patch "[^"]*"): no matches for Id .*', r"\1"),
)


def reworded(stderr: str) -> str:
    """Returns the text of any other tool unchanged."""
    # The error of a component is quoted as a Go string, once for each component on the way.
    while quoted := _IN_COMPONENT.search(stderr):
        inner = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], quoted[1])
        stderr = stderr[: quoted.start()] + inner
    for pattern, replacement in _REWORDINGS:
        stderr = re.sub(pattern, replacement, stderr, flags=re.DOTALL)
    return stderr
