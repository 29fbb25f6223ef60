"""The API server's admission dispatch, in three values. Pure: no I/O, no distributions."""

from vaplint.admission.dispatch import Verdict, is_called, judge
from vaplint.admission.matching import NamespaceLabels, matches, may_reach, reaches, shapes_in_reach

__all__ = ["NamespaceLabels", "Verdict", "is_called", "judge", "matches", "may_reach", "reaches", "shapes_in_reach"]
