import pytest
from faults import snapshot

from kit import card, index, memory, page

A, B, Z = "memory/reference_a.md", "memory/reference_b.md", "memory/reference_z.md"


def body(repo, path):
    return repo.read(path).split("---\n")[2].removesuffix("\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[a]] [[a|label]] ![[a#part]]", "[[z]] [[z|label]] ![[z#part]]"),
        ("[[reference_a]] [[reference_a.md]]", "[[reference_z]] [[reference_z.md]]"),
        ('[A](./reference_a.md#top "Title")', '[A](./reference_z.md#top "Title")'),
        ("[reference_a.md](reference_a.md)", "[reference_z.md](reference_z.md)"),
        (f"[A]({A}) [A](/{A})", f"[A]({Z}) [A](/{Z})"),
        ("[A][1]\n\n[1]: reference_a.md", "[A][1]\n\n[1]: reference_z.md"),
        (
            "é😀 `[[a]]` <!-- [[a]] --> reference_a.md [[a]]",
            "é😀 `[[a]]` <!-- [[a]] --> reference_a.md [[z]]",
        ),
    ],
)
def test_links_follow_in_their_own_style(repo, before, after):
    repo.write(memory("a"), memory("b", body=before))
    assert repo.run("mv", A, Z, "--name", "z").returncode == 0
    assert body(repo, B) == after


def test_what_still_resolves_is_left_alone(repo):
    files = memory("b", "depends-on: [a]", body="[[a]]")
    done = repo.write(memory("a"), files).run("mv", A, Z)
    assert repo.read(B) == files[B] and done.stderr == f"Moved {A} to {Z}.\n"


def test_the_name_alone_can_change(repo):
    repo.write(memory("a"), memory("b", "metadata:", "  depends-on: x, a", "  supersedes: a"))
    repo.run("mv", A, A, "--name", "no")
    assert 'name: "no"' in repo.read(A) and 'depends-on: x, no\n  supersedes: "no"' in repo.read(B)


def test_a_file_that_changes_folders_keeps_its_own_links(repo):
    links = "[b]({0}reference_b.md) ![i]({0}i.png) [s]({0}../src/) [g]({0}gone.md) [r](README.md) [w](https://x.y)"
    repo.write(memory("a", body=links.format("") + " [me](reference_a.md)"), memory("b"), {"README.md": ""})
    assert repo.run("mv", A, "memory/old/").returncode == 0
    assert body(repo, "memory/old/reference_a.md") == links.format("../") + " [me](reference_a.md)"


def test_an_index_keeps_listing_it_however_it_did(repo):
    repo.write(memory("a"), index("- reference_a.md, `reference_a`, `a`, docs/reference_a.md, a thing"))
    repo.run("mv", A, Z, "--name", "z")
    assert (
        repo.read("memory/MEMORY.md")
        == "- reference_z.md, `reference_z`, `z`, docs/reference_a.md, a thing\n"
    )


def test_links_from_enclosing_nested_and_sibling_stores_follow(repo):
    fields = ("name: n", "description: d", "type: user")
    repo.write(
        memory("a"), page("memory/in/user_n.md", *fields, body="[[a]]"), {"memory/in/MEMORY.md": "[[n]]"}
    )
    repo.write(memory("b", body="[[n]]"), {"other/MEMORY.md": f"[a](../{A})"}).commit()
    repo.run("mv", "reference_a.md", "reference_z.md", "--name", "z", cwd="memory")
    repo.run("mv", "memory/in/user_n.md", "memory/in/user_m.md", "--name", "m")
    assert (body(repo, "memory/in/user_m.md"), body(repo, B)) == ("[[z]]", "[[m]]")
    assert repo.read("other/MEMORY.md") == f"[a](../{Z})"


def test_a_link_to_another_card_does_not_become_ambiguous(repo):
    repo.write(card("crm/acme"), card("leads/new"), card("notes/n", body="[[acme]] [[new]]"))
    repo.run("mv", "memory/leads/new.md", "memory/leads/acme.md")
    assert body(repo, "memory/notes/n.md") == "[[crm/acme]] [[leads/acme]]"


def test_notes_keep_their_relations_and_their_schema(repo):
    repo.write(
        page("memory/schema/p.md", "title: P", "type: schema", "entity: Person", "schema:", "  x?: string"),
        page("memory/people/ada.md", "title: Ada", "schema: schema/p"),
        page("memory/n.md", "title: N", body="- knows [[people/ada]] (well)\n- knows [[Ada]]"),
    )
    repo.run("mv", "memory/schema/p.md", "memory/kinds/q.md")
    repo.run("mv", "memory/people/ada.md", "memory/staff/")
    assert body(repo, "memory/n.md") == "- knows [[staff/ada]] (well)\n- knows [[Ada]]"
    assert repo.findings(infos=True) == []


def test_only_the_letter_case_changes(repo):
    repo.write(card("Acme"), card("n", body="[a](Acme.md)")).run("mv", "memory/Acme.md", "memory/acme.md")
    assert sorted(snapshot(repo.root / "memory")) == ["acme.md", "n.md"] and repo.findings() == []


def test_a_path_with_odd_characters_stays_a_path(repo):
    repo.write(memory("a"), memory("b", body="[a](reference_a.md)"))
    assert "(filename-format)" in repo.run("mv", A, "memory/é (1) #2.md").stderr
    assert body(repo, B) == "[a](é%20%281%29%20%232.md)"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((A, B), "already exists"),
        ((A, A), "there already"),
        ((A, "elsewhere.md"), "outside the store"),
        ((A, "memory/../../x.md"), "outside the store"),
        ((A, "memory/door/x.md"), "outside the store"),
        ((A, "memory/x.txt"), "does not end in .md"),
        ((A, "memory/templates/x.md"), "no part of its store"),
        ((A, "memory/sub/MEMORY.md"), "no part of its store"),
        ((A, "memory/README.md"), "another kind of file"),
        ((A, f"{B}/x.md"), "cannot be written"),
        ((A, Z, "--name", "b"), "belongs to"),
        ((A, Z, "--name", "x\ny: 1"), "one line"),
        ((B, Z), "a symlink leads to it"),
        (("memory/gone.md", Z), "does not exist"),
        (("gone/gone.md", Z), "does not exist"),
        (("memory", Z), "not a Markdown file"),
    ],
)
def test_what_would_lose_something_is_refused(repo, arguments, reason):
    repo.write(memory("a"), memory("b"))
    (repo.root / "memory/door").symlink_to(repo.root.parent)
    (repo.root / "memory/alias.md").symlink_to("reference_b.md")
    before = snapshot(repo.root / "memory")
    done = repo.run("mv", *arguments)
    assert done.returncode == 2 and reason in done.stderr
    assert snapshot(repo.root / "memory") == before


def test_a_store_with_no_mark_is_loaded_whole(repo):
    fields = ("description: d", "type: user")
    repo.write(
        page("kb/sub/user_a.md", "name: a", *fields),
        page("kb/user_b.md", "name: b", *fields, "depends-on: a"),
    )
    assert repo.commit().run("mv", "kb/sub/user_a.md", "kb/other/", "--name", "z").returncode == 0
    assert "depends-on: z" in repo.read("kb/user_b.md")
