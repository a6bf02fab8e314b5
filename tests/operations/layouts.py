"""Generated frontmatter, in the many ways that people and tools lay it out."""

import json

import yaml
from hypothesis import strategies as st

# Any Unicode that may stand unescaped on one line of YAML.
prose = st.text(st.characters(categories=("L", "M", "N", "P", "S"), include_characters=" "), max_size=20)
word = st.text("abcxyzé日", min_size=1, max_size=5)
comment = st.just("") | word.map("  # note {}".format)


@st.composite
def entry(draw, key):
    """The lines of one field."""
    first, second, note = draw(word), draw(prose), draw(comment)
    quoted = json.dumps(second, ensure_ascii=False)
    indicator = draw(st.sampled_from(["|", ">-", "|+", ">"]))
    lines = draw(
        st.sampled_from(
            [
                [f"{key}: {first}{note}"],
                [f"{key}:{note}"],
                [f"{key}:   {quoted}{note}"],
                [f"{key}: {first}", f"  {first}{note}"],
                [f"{key}: {indicator}{note}", f"  {first}", "", f"  ---{second}x"],
                [f"{key}: [{first}, {quoted}]{note}"],
                [f"{key}: [", f"  {first},{note}", " ]"],
                [f"{key}:{note}", f"- {first}", f"- {quoted}{note}"],
                [f"{key}:", f"    - {first}", f"    - tier: {first}"],
                [f"{key}: {{tier: {first}}}{note}"],
                [f"{key}: &{key} {first}{note}", f"{key}-again: *{key}"],
            ]
        )
    )
    return lines + draw(st.sampled_from([[], [], [""], ["# note alone"]]))


@st.composite
def other_fields(draw, keys=("alpha", "beta", "gamma")):
    return [line for key in draw(st.lists(st.sampled_from(keys), unique=True)) for line in draw(entry(key))]


@st.composite
def saved(draw, top, fields, body=""):
    """A file with these lines among others. `fields` may end up under `metadata`."""
    fields = [*draw(other_fields(("delta",))), *fields, *draw(other_fields())]
    if fields and draw(st.booleans()):
        indent = draw(st.sampled_from(["  ", "    "]))
        fields = [f"metadata:{draw(comment)}", *(line and indent + line for line in fields)]
    lines = ["---", *top, *fields, *draw(other_fields(("omega",))), "---", f"x{draw(word)}", "", body]
    return draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(["\n", "\r\n"])).join(lines)


def parts(text):
    """The values as another YAML reader sees them, flattened; the comments; and the body."""
    newline = "\r\n" if "\r\n" in text else "\n"
    assert text.count("\n") == text.count(newline)
    _, block, body = text.split(f"---{newline}", 2)
    values = yaml.load(block, yaml.BaseLoader)
    nested = values.pop("metadata", {})
    assert not nested.keys() & values.keys()
    return values | nested, block.count("# note"), body
