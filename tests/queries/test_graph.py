import json
import re
import shutil
import subprocess

import networkx
import pytest

from memlint.rules.examples import TODAY

from kit import index, memory, page

AWKWARD = 'end "x" \\N <b>&amp; #1; é\\'
FRESH = "created: 2026-05-30"


@pytest.fixture
def store(repo):
    return repo.write(
        memory("app", FRESH, "depends-on: [db, gone]", "supersedes: retired", body="[[ping]] [i](MEMORY.md)"),
        memory("db", FRESH, "depends-on: disk"),
        memory("disk", "created: 2026-01-01"),
        memory("ping", FRESH, "depends-on: pong"),
        memory("pong", FRESH, "depends-on: ping"),
        page(
            "memory/user_x.md", f"name: '{AWKWARD}'", "description: x", "type: user", FRESH, "supersedes: db"
        ),
        index("- [App](reference_app.md)"),
    )


def drawn(repo, *args):
    done = repo.run("graph", "--today", TODAY, *args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def names(repo, *args):
    return sorted(node["name"] for node in repo.json("graph", *args)["nodes"])


def test_json_has_the_memories_what_is_missing_and_no_index(store):
    graph = store.json("graph")
    name = {node["id"]: node["name"] for node in graph["nodes"]}
    assert name["memory/reference_app.md"] == "app"
    assert [node["name"] for node in graph["nodes"] if node["missing"]] == ["gone"]
    assert [node["name"] for node in graph["nodes"] if node["status"] == "stale"] == ["disk"]
    assert sorted(f"{name[e['source']][:4]} {e['kind']} {name[e['target']]}" for e in graph["edges"]) == [
        *("app depends-on db", "app depends-on gone", "app links_to ping", "db depends-on disk"),
        *("end  supersedes db", "ping depends-on pong", "pong depends-on ping"),
    ]


@pytest.mark.parametrize(
    ("args", "wanted"),
    [
        ("--focus db", "db disk"),
        ("--focus app --depth 0", "app"),
        ("--focus app --depth 1", "app db gone ping"),
        ("--focus app --kind links_to", "app ping"),
        ("--focus memory/reference_disk.md --dependents --kind depends-on", "app db disk"),
        ("--focus p*ng", "ping pong"),
    ],
)
def test_focus_narrows_the_graph(store, args, wanted):
    assert names(store, *args.split()) == wanted.split()


@pytest.mark.parametrize(
    ("args", "said"),
    [("--focus dsik", "`disk`"), ("--kind depends_on", "`depends-on`"), ("--depth 1", "--focus")],
)
def test_a_wrong_option_exits_2_with_advice(store, args, said):
    done = store.run("graph", *args.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_mermaid_marks_nodes_and_keeps_names_as_text(store):
    nodes = re.findall(r'(?m)^  n\d+\["([^"]*)"\](?::::(\w+))?$', drawn(store))
    marks = {
        re.sub(r"#(\d+);", lambda code: chr(int(code[1])), text.split("<br>")[0]): mark
        for text, mark in nodes
    }
    assert marks == {
        **dict.fromkeys(("app", "db", AWKWARD), ""),
        "gone": "missing",
        "disk": "stale",
        "ping": "cyclic",
        "pong": "cyclic",
    }


@pytest.mark.parametrize(("edges", "warned"), [(500, False), (501, True)])
def test_a_diagram_that_mermaid_would_refuse_gets_a_warning(repo, edges, warned):
    done = repo.write(memory("a", body=" ".join(f"[[m{n}]]" for n in range(edges)))).run("graph")
    assert ("--focus" in done.stderr) == warned


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_each_name_and_mark(store):
    done = subprocess.run(
        ["dot", "-Tjson"],
        input=drawn(store, "--format", "dot"),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    drawing = json.loads(done.stdout)
    fills = {
        tuple(step["text"] for step in node["_ldraw_"] if step["op"] == "T"): node["fillcolor"]
        for node in drawing["objects"]
    }
    kinds = [(AWKWARD,), ("gone", "missing"), ("disk", "stale"), ("ping", "cyclic")]
    assert len({fills[label] for label in kinds}) == len(kinds)
    assert len(drawing["edges"]) == 7


def test_graphml_reads_back_from_the_file(store):
    assert drawn(store, "--format", "graphml", "-o", "out.graphml") == ""
    graph = networkx.read_graphml("out.graphml")
    assert {node["path"]: node["name"] for node in graph.nodes.values()}["memory/user_x.md"] == AWKWARD
    assert all(map(str.isalnum, graph.nodes))
    assert (len(graph.nodes), len(graph.edges)) == (7, 7)


def test_a_typed_relation_is_an_edge_of_its_type(repo):
    repo.write(page("memory/a.md", "title: A", body="- works_at [[B]]"), page("memory/b.md", "title: B"))
    assert [edge["kind"] for edge in repo.json("graph")["edges"]] == ["works_at"]
    assert '-->|"works_at"|' in drawn(repo)


def test_graphml_has_distinct_key_ids_and_xml_booleans(store):
    text = store.run("graph", "--format", "graphml", "--today", TODAY).stdout
    ids = re.findall(r'<key id="([^"]+)"', text)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r"(?i)>(true|false)<", text)) == {"true", "false"}
    assert any(cyclic for *_, cyclic in networkx.parse_graphml(text).edges(data="cyclic"))
