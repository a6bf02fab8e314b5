"""The formats that findings come in. Each is a module here, with `render(result) -> str`."""

from importlib import import_module

from memlint.model.finding import Result

FORMATS = ("text", "json", "sarif", "github", "gitlab", "junit")


def render(result: Result, format: str, *, verbose: bool = False, colour: bool = False) -> str:
    options = {"verbose": verbose, "colour": colour} if format == "text" else {}
    text: str = import_module(f"memlint.output.{format}").render(result, **options)
    return text
