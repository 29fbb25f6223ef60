"""Bytes to values with positions. The sole user of PyYAML."""

from vaplint.parse.index import Index
from vaplint.parse.limits import MAX_FILE_BYTES
from vaplint.parse.opening import open_source
from vaplint.parse.origins import FileOrigin
from vaplint.parse.templates import TemplateError
from vaplint.parse.values import dump_json, dump_yaml, load_all_data, load_data, load_mappings, load_value, only_mapping

__all__ = [
    "MAX_FILE_BYTES",
    "FileOrigin",
    "Index",
    "TemplateError",
    "dump_json",
    "dump_yaml",
    "load_all_data",
    "load_data",
    "load_mappings",
    "load_value",
    "only_mapping",
    "open_source",
]
