from kit import card, index, memory, page

A, MAP = "memory/reference_a.md", "memory/reference_road_map.md"
STORE = (
    memory("a", "depends-on: [road-map]", body="🔥 [[road-map]], [the map](reference_road_map.md)."),
    memory("road-map", "owner: ines", "last-verified: 2026-01-01"),
    index("- [A](reference_a.md)", "- [Map](reference_road_map.md)"),
    {"CLAUDE.md": f"Read @{MAP} first.\n"},
)


def places(editor, locations):
    return [f"{editor.name(one['uri'])}:{one['range']['start']['line'] + 1}" for one in locations]


def completed(editor, name, text):
    """Type a text with the cursor at its `|`, and give what each offer makes of that line."""
    editor.type(name, text.replace("|", ""))
    found = editor.at("completion", name, text) or {"items": []}
    line = text[: text.index("|")].count("\n")
    return [editor.edited(editor.texts[name], [one["textEdit"]]).split("\n")[line] for one in found["items"]]


def test_hover_definition_and_references(repo, start):
    repo.write(*STORE).commit()
    editor = start()
    editor.type(A)
    editor.type("CLAUDE.md")
    for name, words in ((A, ": [ro|ad"), (A, "🔥 |[[road"), (A, "the m|ap"), ("CLAUDE.md", "@mem|ory")):
        assert places(editor, editor.at("definition", name, words)) == [f"{MAP}:2"]
    hover = editor.at("hover", A, "[[ro|ad")["contents"]["value"]
    assert hover.startswith("**road-map**\n\nA thing to know\n\nreference · owner ines · stale, 151 days")
    assert "names of the memories" in editor.at("hover", A, "dep|ends-on")["contents"]["value"]
    assert editor.at("hover", A, "A thi|ng") is None
    found = editor.at("references", A, "[[ro|ad", context={"includeDeclaration": True})
    assert places(editor, found) == [
        f"{MAP}:2",
        "memory/MEMORY.md:2",
        *(f"{A}:{n}" for n in (5, 7, 7)),
        "CLAUDE.md:1",
    ]


def test_a_memorys_text_is_no_markup_in_a_hover(repo, start):
    repo.write(page(A, "name: a", "description: See ![x](http://example.com/x) <b>", "type: reference"))
    editor = start()
    editor.type(A)
    hover = editor.at("hover", A, "name: |a")["contents"]["value"]
    assert "See" in hover and "![x](" not in hover and " <b>" not in hover


def test_renaming_gives_what_mv_gives_and_saves_nothing(repo, start):
    repo.write(*STORE).commit()
    editor = start()
    editor.type(A)
    assert editor.at("prepareRename", A, "[[ro|ad")["placeholder"] == "road-map"
    assert editor.at("prepareRename", A, "the m|ap")["placeholder"] == "reference_road_map.md"
    for name, arguments in (("plan", [MAP, "--name", "plan"]), ("reference_é.md", ["memory/reference_é.md"])):
        after = editor.after(editor.at("rename", A, "[[ro|ad", newName=name))
        assert repo.git("status", "--short").stdout == ""
        repo.run("mv", MAP, *arguments)
        repo.git("add", "--all")
        changed = repo.git("diff", "--cached", "--name-only", "--no-renames", "-z").stdout.split("\0")[:-1]
        assert after == {one: repo.read(one) if (repo.root / one).exists() else None for one in changed}
        repo.git("reset", "--hard")


def test_renaming_sees_unsaved_text_and_what_was_just_written(repo, start):
    repo.write(*STORE, {"run.sh": "echo road-map\n"})
    editor = start(capabilities={})
    editor.type(A, repo.read(A) + "Again [[road-map]].\n")
    editor.diagnostics(A, lambda _: True)
    repo.write(memory("b", "depends-on: [road-map]"))
    after = editor.after(editor.at("rename", A, "[[ro|ad", newName="plan"))
    assert after[A].endswith("Again [[plan]].\n") and "[plan]" in after["memory/reference_b.md"]
    assert "belongs to" in editor.at("rename", A, "[[ro|ad", newName="b")
    assert "cannot rename a file" in editor.at("rename", A, "[[ro|ad", newName="reference_plan.md")
    assert "put the cursor on" in editor.at("rename", A, "A thi|ng", newName="plan")


def test_completion_in_a_governed_store(repo, start):
    registries = {
        "registries/owners.md": "- ines\n- jonas\n",
        "registries/domains.md": "- billing\n- search\n",
    }
    repo.write(*STORE, registries, {"memlint.toml": '[[store]]\npath = "memory"\ntypes = ["decision"]\n'})
    editor = start()
    for lines, expected in {
        "dep|": ["depends-on: "],
        "metadata:\n  own|": ["  owner: "],
        "ow|nr: ines": ["owner: ines"],
        "owner: |": ["owner: ines", "owner: jonas"],
        "domain: [billing, se|]": ["domain: [billing, search]"],
        'domain:\n  - "bi|"': ['  - "billing"'],
        "depends-on: [|": ["depends-on: [road-map"],
        "keywords: [|": [],
    }.items():
        assert completed(editor, A, memory("a", lines)[A]) == expected, lines
    assert completed(editor, A, "---\ntype: de|") == ["type: decision"]
    assert completed(editor, A, "---\n|")[:3] == ["name: ", "description: ", "type: "]
    assert completed(editor, A, memory("a", body="🔥 [[ma|")[A]) == ["🔥 [[road-map]]"]
    assert completed(editor, A, memory("a", body="[[ro|d#top]] x")[A]) == ["[[road-map#top]] x"]
    assert completed(editor, A, memory("a", body="owner: |")[A]) == []


def test_completion_writes_links_as_each_dialect_does(repo, start):
    schema = ("title: Person", "type: schema", "entity: Person", "schema:", "  name: string", "settings:")
    repo.write(
        page("notes/memory/people/amara.md", "title: Amara Okafor", "type: person", "permalink: amara"),
        page("notes/memory/Person.md", *schema, "  frontmatter:", "    mood?(enum): [calm, busy]"),
        card("x/plan") | card("y/plan") | card("own") | {"memory/.memory-config.json": "{}"},
    )
    editor = start()
    note = "---\ntitle: New\ntype: person\npermalink: new\n{}\n---\n{}"
    assert completed(editor, "notes/memory/new.md", note.format("", "[[Am|")) == ["[[Amara Okafor]]"]
    assert completed(editor, "notes/memory/new.md", note.format("mood: |", "")) == [
        "mood: calm",
        "mood: busy",
    ]
    assert completed(editor, "memory/own.md", card("own", body="[[|")["memory/own.md"]) == [
        "[[x/plan]]",
        "[[y/plan]]",
    ]
