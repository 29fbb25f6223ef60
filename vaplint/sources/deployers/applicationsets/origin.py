"""The way back from a generated Application to its ApplicationSet."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from vaplint.model.documents import Place, dig, value_at
from vaplint.model.locations import KeyPath
from vaplint.model.records import record
from vaplint.sources.deployers.applicationsets.templates import texts_in
from vaplint.sources.render.origins import DerivedOrigin


@record(eq=False)
class TemplateOrigin(DerivedOrigin):
    """`place` is the set's template."""

    override: Place | None = None  # the generator's own template
    patch: Mapping[str, Any] = field(default_factory=dict)  # the templatePatch, filled in

    def written_at(self, keys: KeyPath) -> Place:
        """Returns the field in the template that decides it, or else in the one that has most of its path."""
        layers = [(self.patch, self.place.parent().at("templatePatch"))]
        layers += ((value_at(place), place.at(*keys)) for place in (self.override, self.place) if place)
        for depth in range(len(keys), 0, -1):
            for data, place in layers if depth == len(keys) else reversed(layers):
                if dig(data, *keys[:depth]) not in (None, ""):
                    return place
        return self.place.at(*keys)

    def is_computed(self, keys: KeyPath) -> bool:
        """Says whether writing this field would replace a template expression."""
        place = self.written_at(keys)
        if place.keys[-1] == "templatePatch":
            return True
        holder = place
        while holder.keys and value_at(holder) is None:
            holder = holder.parent()
        value = value_at(holder)
        return (holder == place or isinstance(value, str)) and any("{{" in text for text in texts_in(value))
