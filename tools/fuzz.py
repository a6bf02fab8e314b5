"""Fuzz one target with atheris, which is installed by hand. It is not part of CI.

python tools/fuzz.py memory -max_total_time=180
"""

import shutil
import sys

import atheris

with atheris.instrument_imports(include=["memlint"]):
    import fuzz_edits as edits
    import fuzz_readers as readers
    from fuzz_stores import PROJECT, SCRATCH

    from memlint.dialects import DIALECTS

# Pieces of syntax that random bytes would take long to find, in libFuzzer's escapes.
_TOKENS = r"""
    --- \x0a \x0d [[ ]] ]( ![[ | # <!-- --> ``` *a &a <<: !! >- ${ \x5c \x22 \xe7\xaa\xaf \xe2\x80\xa8
    memlint: ignore $ref metadata: (array) (enum) (object) [^1]: properties @due:
    password= token: ghp_ k7Qm2Xv9LpR4 eyJhbGciOiJIUzI1NiJ9. ://app: @db \x5c_ #bm:links_to %s
    ` :12-20 #L3 () ~~ -> a/b.py deleted make\x20 @./ {a,b} **/ [a-z] {#a} ^b ##\x20 -\x20 \xf0\x9f\x98\x80
    [[rule]] [[store]] [tool.memlint] where fields required must-match pattern true (?i) \x5cC paths: .md
"""
_CONFIG = """\
exclude = ["a/**"]
rules = { stale = "off" }
staleness-days = { user = 1 }
[[store]]
path = "memory"
[[rule]]
id = "tickets"
message = "name the ticket"
where = { type = "project", path = "*.md" }
must-match = 'PROJ-\\d+'
fields = { required = ["owner"], properties = { name = { type = "string", pattern = "^a" } } }
"""
_MEMORIES = ["examples/memory/*.md"]
# Each target, and the files that it starts from.
TARGETS = {
    "memory": (lambda data: readers.markdown(data, "user_a.md", DIALECTS), ["examples/**/*.md"]),
    "notes": (lambda data: readers.markdown(data, "a.md", ["notes"]), ["examples/notes/**/*.md"]),
    "index": (lambda data: readers.markdown(data, "MEMORY.md", ["governed"]), ["examples/**/MEMORY.md"]),
    "secrets": (readers.secrets, _MEMORIES),
    "registry": (readers.registry, ["examples/**/registries/*.md"]),
    "config": (readers.config, ["examples/**/*.toml", "examples/**/.memory-config.json"]),
    "house-rule": (readers.house_rule, []),
    "citations": (readers.citations, _MEMORIES),
    "definitions": (readers.definitions, ["Makefile", "tools/generate.py", "memlint/output/report/data.js"]),
    "instructions": (readers.instructions, _MEMORIES),
    "anchors": (readers.anchors, _MEMORIES),
    "schema": (
        readers.schema,
        ["examples/schemas/*.yml", "examples/**/schema/*.md", "grammar/*.schema.json"],
    ),
    "store": (edits.store, ["examples/**/*.md"]),
    "split": (edits.split, _MEMORIES),
    "fields": (edits.fields, _MEMORIES),
    "server": (edits.server, _MEMORIES),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"the targets are: {', '.join(TARGETS)}")
    target, patterns = TARGETS[sys.argv[1]]
    seeds = SCRATCH / "seeds"
    seeds.mkdir()
    (seeds / "config").write_text(_CONFIG)
    for number, seed in enumerate(path for pattern in patterns for path in PROJECT.glob(pattern)):
        shutil.copy(seed, seeds / str(number))
    (SCRATCH / "tokens").write_text("".join(f'"{token}"\n' for token in _TOKENS.split()))
    atheris.Setup([sys.argv[0], str(seeds), f"-dict={SCRATCH}/tokens", "-timeout=10", *sys.argv[2:]], target)
    atheris.Fuzz()
