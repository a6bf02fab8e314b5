"""The data files that ship with memlint."""

import os
from importlib import import_module
from typing import Literal

Folder = Literal["grammar", "registries"]


def resource_folder(folder: Folder) -> str:
    # `importlib.resources` would add a tenth to the time of a small run.
    return import_module(f"memlint.{folder}").__path__[0]


def read_resource(folder: Folder, name: str) -> str:
    with open(os.path.join(resource_folder(folder), name), encoding="utf-8") as file:
        return file.read()
