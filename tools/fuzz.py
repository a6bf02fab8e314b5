"""Fuzzes one of the readers with atheris, which is installed by hand. It is not part of CI.

python tools/fuzz.py memory -max_total_time=180
"""

import shutil
import sys
import tempfile
from contextlib import suppress
from datetime import date
from itertools import pairwise
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["memlint"]):
    from memlint.api import lint, load
    from memlint.config.files import read_cards_config, read_config
    from memlint.dialects import DIALECTS
    from memlint.dialects.dialect import FileSettings
    from memlint.dialects.reading import Source
    from memlint.model.errors import MemlintError
    from memlint.model.settings import IndexLimits
    from memlint.model.store import SchemaFile
    from memlint.operations.fix.plan import plan_fixes
    from memlint.parse.links import target_span
    from memlint.parse.memory_url import read_reference
    from memlint.parse.registry import read_registry
    from memlint.parse.secret_lines import SecretLines
    from memlint.parse.secrets import MASK, find_secrets
    from memlint.rules.rule_set import RuleSet
    from memlint.schema.readers.load import read_schema
    from memlint.schema.writers.targets import TARGETS, compile_schema
    from memlint.schema.xmd.advice import style_faults, weak_descriptions
    from memlint.schema.xmd.outline import parse_outline
    from memlint.workspace.check_files import check_sources

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SCRATCH = Path(tempfile.mkdtemp())
# Pieces of syntax that random bytes would take long to find, in libFuzzer's escapes.
_TOKENS = r"""
    --- \x0a \x0d [[ ]] ]( ![[ | # <!-- --> ``` *a &a <<: !! >- ${ \x5c \x22 \xe7\xaa\xaf \xe2\x80\xa8
    memlint: ignore $ref metadata: (array) (enum) (object) [^1]: properties @due:
    password= token: ghp_ k7Qm2Xv9LpR4 eyJhbGciOiJIUzI1NiJ9. ://app: @db \x5c_ #bm:links_to %s
"""
_STORES = ("memory", "notes/memory", "cards", "schemas/memory")
_CONFIG = 'exclude = ["a/**"]\n[rules]\nstale = "off"\n[staleness-days]\nuser = 1\n[[store]]\npath = "."\n'


def markdown(data, path, dialects):
    for dialect in dialects:
        (document,) = check_sources(
            [Source.of(path, data)], FileSettings(dialect, index=IndexLimits(5, 200)), RuleSet()
        )
        for link in document.links:
            start, end = target_span(data.decode("utf-8-sig"), link)
            assert link.start <= start <= end <= link.end


def secrets(data):
    text = data.decode(errors="replace")
    found = find_secrets(text)
    assert all(one.span[1] <= following.span[0] for one, following in pairwise(found))
    hidden = SecretLines(text, found).masked()
    assert all(after in (before, MASK) for before, after in zip(text, hidden, strict=True))
    assert hidden.count("\n") == text.count("\n")


def registry(data):
    text = data.decode(errors="replace")
    read_registry(text)
    read_reference(text[:40])


def config(data):
    (SCRATCH / "memlint.toml").write_bytes(data)
    with suppress(MemlintError):
        read_config(str(SCRATCH / "memlint.toml"))
    with suppress(MemlintError):
        read_cards_config("/cards.json", data.decode(errors="replace"))


def schema(data):
    text = data.decode(errors="replace")
    outline = parse_outline(text)
    list(style_faults(outline)), list(weak_descriptions(outline))
    with suppress(MemlintError):
        compile_schema(read_schema(SchemaFile("/schema", text)), list(TARGETS)[len(data) % len(TARGETS)])


def store(data):
    """The whole pipeline, with `data` as one more file in an example store."""
    folder = SCRATCH / "examples" / _STORES[len(data) % len(_STORES)]
    (folder / "project_fuzzed.md").write_bytes(data)
    with suppress(MemlintError):
        workspace = load(folder, today=date(2026, 6, 1), cache=False)
        lint(workspace)
        plan_fixes(workspace, unsafe=True)


READERS = {
    "memory": (lambda data: markdown(data, "user_a.md", DIALECTS), ["**/*.md"]),
    "notes": (lambda data: markdown(data, "a.md", ["notes"]), ["notes/**/*.md"]),
    "index": (lambda data: markdown(data, "MEMORY.md", ["governed"]), ["**/MEMORY.md"]),
    "secrets": (secrets, ["memory/*.md"]),
    "registry": (registry, ["**/registries/*.md"]),
    "config": (config, ["**/*.toml", "**/.memory-config.json"]),
    "schema": (schema, ["schemas/*.yml", "**/schema/*.md", "../grammar/*.schema.json"]),
    "store": (store, ["**/*.md"]),
}

if __name__ == "__main__":
    reader, patterns = READERS[sys.argv[1]]
    shutil.copytree(EXAMPLES, SCRATCH / "examples")
    seeds = SCRATCH / "seeds"
    seeds.mkdir()
    (seeds / "config").write_text(_CONFIG)
    for number, seed in enumerate(path for pattern in patterns for path in EXAMPLES.glob(pattern)):
        shutil.copy(seed, seeds / str(number))
    (SCRATCH / "tokens").write_text("".join(f'"{token}"\n' for token in _TOKENS.split()))
    atheris.Setup([sys.argv[0], str(seeds), f"-dict={SCRATCH}/tokens", "-timeout=10", *sys.argv[2:]], reader)
    atheris.Fuzz()
