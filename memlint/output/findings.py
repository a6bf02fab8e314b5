"""The formats that findings come in. Each is a module here, with `render(result) -> str`."""

from importlib import import_module

from memlint.model.finding import Result

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit")


def render(
    result: Result, format: str, *, verbose: bool = False, colour: bool = False, infos: bool = False
) -> str:
    options = {"text": {"verbose": verbose, "colour": colour, "infos": infos}, "concise": {"colour": colour}}
    text: str = import_module(f"memlint.output.{format}").render(result, **options.get(format, {}))
    return text
