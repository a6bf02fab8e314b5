"""What holds for any input."""

import json
from datetime import date

import jsonschema
import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memlint
from memlint.dialects import FOLDER_DIALECTS
from memlint.dialects.fields import published_schema
from memlint.parse.dates import read_date
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.registry import read_registry
from memlint.validation.validator import Validator

from kit import memory

KEYS = [*published_schema("governed")["properties"], "metadata", "title", "permalink", "tags", "tier", "<<"]
SYNTAX = [
    *(
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "- ",
        ": ",
        ",",
        "[",
        "]",
        "{",
        "}",
        '"',
        "'",
        "#",
        " #",
        "|",
        ">",
        "? ",
    ),
    *(
        "&a ",
        "*a",
        "!!str ",
        "---",
        "`",
        "```",
        "\\",
        "\\n",
        "[[",
        "]]",
        "](",
        ")",
        "<!--",
        "-->",
        "<<<<<<< ",
    ),
    *("a", "b", "project", "Reference", "0", "1", "-1", "1e9", "2026-05-01", "a.md", "../", "%", "é", "🚀"),
    *(
        "[[a]]",
        "[a](reference_b.md)",
        "**Why:**",
        "<!-- memlint: ignore broken-link -->",
        "# memlint: ignore x",
    ),
]


def files(piece):
    """Mostly well-formed frontmatter around ill-formed values, so that every rule has something to read."""
    value = st.lists(piece, max_size=4).map("".join)
    fields = st.lists(st.tuples(st.sampled_from(KEYS), value), max_size=5)
    block = fields.map(lambda pairs: "".join(f"{key}: {text}\n" for key, text in pairs))
    body = st.lists(piece, max_size=20).map("".join)
    return st.builds("---\n{}{}\n{}".format, block, st.sampled_from(["---"] * 9 + [""]), body) | body


syntax = st.sampled_from(SYNTAX)
dialects = st.sampled_from(list(FOLDER_DIALECTS))
prose = st.text(st.characters(categories=["L", "M", "N", "So", "Zs"]), max_size=8)


def findings(repo, text, dialect):
    repo.write(
        dict.fromkeys(("memory/reference_a.md", "memory/MEMORY.md"), text), memory("b", "depends-on: a")
    )
    return memlint.check("memory", dialect=dialect, today=date(2026, 6, 1), cache=False).findings


@settings(max_examples=300)
@given(files(syntax | syntax | st.text(max_size=2)), dialects)
def test_no_text_makes_a_reader_raise_or_a_finding_fall_outside_its_file(repo, text, dialect):
    read_registry(text)
    lines = (text if "\n" in text else text.replace("\r", "\n")).split("\n")
    for finding in findings(repo, text, dialect):
        if not finding.path.endswith("reference_b.md"):
            assert 1 <= finding.column <= len(lines[finding.line - 1]) + 1
            assert (finding.line, finding.column) < (finding.end_line, finding.end_column)
    assert repo.run("show", "*", "memory", "--dialect", dialect, "--no-cache").returncode == 0


@settings(max_examples=200)
@given(files(syntax), dialects)
def test_a_bom_and_crlf_change_no_finding(repo, text, dialect):
    clean, windows = (
        [(one.rule, one.path, one.line, one.column, one.fix) for one in findings(repo, saved, dialect)]
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n"))
    )
    assert clean == windows


@given(st.lists(prose, min_size=4, max_size=4), st.sampled_from(["\n", "\r\n"]))
def test_spans_slice_what_they_claim_in_any_script(words, line_end):
    one, two, three, four = words
    lines = [
        "---",
        f"# {one}",
        f'"k{two}": [x{three}x, "{four}"]',
        "---",
        f"x{one} [[n{two}n]] `x{three}`",
        "",
    ]
    text = line_end.join([*lines, f"x{four} [{one}](a.md)"])
    frontmatter = read_frontmatter(text)
    [node] = frontmatter.fields.values()
    markdown = read_markdown(text, frontmatter.body_start)
    spans = [node.key_span, *(one.span for one in node.value + markdown.links), *markdown.code_spans]
    wanted = [f'"k{two}"', f"x{three}x", f'"{four}"', f"[[n{two}n]]", f"[{one}](a.md)", f"`x{three}`"]
    assert [text[start:end] for start, end in spans] == wanted


@given(
    st.dates(date(1000, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%d %b %Y", "%a, %d %B %Y"]),
)
def test_a_date_reads_back_from_each_spelling(day, spelling):
    assert read_date(day.strftime(spelling)).day == day.toordinal()


@pytest.mark.parametrize("name", ["governed", "cards"])
@given(data=st.data())
def test_the_quick_validator_and_the_one_that_explains_agree(name, data):
    schema = published_schema(name)
    odd = st.sampled_from(
        [None, True, -2, -1, 0, 1, 1.0, 1.5, "", "a\n", "2026-02-30", "20260101", [], [1], {}]
    )
    usual = {"string": ["a", "2026-01-31"], "integer": [1], "number": [0.5], "array": [["a", "b", "c"]]}
    good = {
        key: st.sampled_from(field.get("enum") or usual[field["type"]][field.get("format") == "date" :])
        for key, field in schema["properties"].items()
    }
    required = {key: good.pop(key) for key in schema["required"]}
    values = data.draw(st.fixed_dictionaries(required, optional=good))
    values |= data.draw(st.dictionaries(st.sampled_from(list(schema["properties"])), odd, max_size=1))
    # A pattern's `$` takes a trailing newline in one of them; the grammar, not the schema, checks names.
    schema["properties"].get("name", {}).pop("pattern", None)
    quick = jsonschema_rs.validator_for(schema, validate_formats=True).is_valid(values)
    explaining = jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker())
    validator = Validator(schema)
    assert quick == explaining.is_valid(values), json.dumps(values)
    assert quick == validator.is_valid(values) == (not list(validator.violations(values)))
