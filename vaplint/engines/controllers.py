"""Finds the Deployments of an engine's controller by their image."""

from collections.abc import Collection

from vaplint.kinds.fields import Fields, read_each
from vaplint.model.documents import Document, Inventory
from vaplint.model.locations import Unread
from vaplint.model.records import record


@record
class Controller:
    document: Document
    arguments: tuple[str, ...]

    def flag(self, name: str) -> str:
        """Returns the last value of a flag that takes one, or "" when it is not given."""
        found = ""
        for argument, following in zip(self.arguments, (*self.arguments[1:], ""), strict=False):
            given, equals, value = argument.partition("=")
            if given in (f"-{name}", f"--{name}"):
                found = value if equals else following
        return found


def find_controllers(inventory: Inventory, images: Collection[str], faults: list[Unread]) -> list[Controller]:
    """Returns the Deployments that run an image whose repository ends in one of `images`, in any registry."""
    endings = tuple(f"/{image}" for image in images)

    def read(fields: Fields) -> Controller | None:
        for container in fields.child("spec", "template", "spec").children("containers"):
            folder, _, last = container.text("image").partition("@")[0].rpartition("/")
            if f"/{folder}/{last.partition(':')[0]}".endswith(endings):
                return Controller(fields.place.document, (*container.texts("command"), *container.texts("args")))
        return None

    return read_each(inventory.find(["Deployment"], images), read, faults)
