"""Holds what is worked out from the text of one script, each part when it is first needed."""

from functools import cache, cached_property, partial

from vaplint.sources.scripts.assembled import assembled_commands
from vaplint.sources.scripts.assignments import Assignments
from vaplint.sources.scripts.blocks import Blocks
from vaplint.sources.scripts.copies import Copies
from vaplint.sources.scripts.folders import Folders
from vaplint.sources.scripts.groups import Groups
from vaplint.sources.scripts.recipes import Recipes
from vaplint.sources.scripts.text import Command, ScriptText
from vaplint.sources.scripts.variables import Variables


class Reading:
    def __init__(self, script: ScriptText) -> None:
        self.script = script
        self.groups, self.recipes = Groups(script), Recipes(script)
        self.folders = Folders(script, self.groups, self.recipes)
        self.variables = Variables(lambda: self.assignments)
        self.folders_at = cache(partial(self.folders.paths_at, self.variables.paths))

    @cached_property
    def commands(self) -> list[Command]:
        return assembled_commands(self.script, self.variables)

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.script)

    @cached_property
    def assignments(self) -> Assignments:
        return Assignments(self.script, self.recipes, self.blocks)

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.script, self.variables, self.folders)
