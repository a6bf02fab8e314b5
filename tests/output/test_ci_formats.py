import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.model.finding import Finding, Related, Result
from memlint.output import github, gitlab, junit, sarif
from memlint.rules.rule_set import RuleSet

from kit import memory


def finding(**changes):
    fields = {
        "rule": "duplicate-content",
        "severity": "error",
        "path": "a.md",
        "root_path": "memory/a.md",
        "line": 5,
        "column": 14,
        "end_line": 5,
        "end_column": 20,
        "message": "wrong",
        "help": None,
        "related": (),
        "fix": None,
        "fingerprint": "0123456789abcdef",
        "excerpt": "",
        "excerpt_column": 1,
    }
    return Finding(**fields | changes)


def rendered(module, *findings):
    return module.render(Result([], findings, rules={one.rule: RuleSet()[one.rule].text for one in findings}))


def sarif_run(*findings):
    (run,) = json.loads(rendered(sarif, *findings))["runs"]
    return run


def test_sarif_has_what_code_scanning_requires():
    run = sarif_run(
        finding(rule="secret"), finding(severity="info", root_path="my notes/é#1.md", help="fix it")
    )
    result = run["results"][1]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], result["level"]) == ("duplicate-content", "note")
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert result["message"]["text"] == "wrong\nhelp: fix it"
    assert run["columnKind"] == "unicodeCodePoints"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20notes/%C3%A9%231.md"},
        "region": {"startLine": 5, "startColumn": 14, "endLine": 5, "endColumn": 20},
    }


def test_sarif_lists_results_even_when_there_are_none():
    assert sarif_run()["results"] == []


@pytest.mark.parametrize(
    ("text", "escaped"),
    [("[a](https://b)", r"\[a\](https://b)"), ("{0}", "{{0}}"), ("[[a]] in {type}", "[[a]] in {{type}}")],
)
def test_sarif_messages_hold_no_link_or_placeholder(text, escaped):
    assert sarif_run(finding(message=text))["results"][0]["message"]["text"] == escaped


def test_sarif_keeps_the_worst_when_there_are_too_many(monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 2)
    run = sarif_run(finding(severity="info"), finding(severity="warning"), finding())
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    assert "2 of 3" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.parametrize(
    ("folder", "path", "other"), [("memory", "a.md", "../team/b.md"), ("team", "../memory/a.md", "b.md")]
)
def test_sarif_related_places_start_at_the_root(tmp_path, monkeypatch, folder, path, other):
    (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / folder)
    (result,) = sarif_run(finding(path=path, related=(Related(other, 2, 1, "first"),)))["results"]
    assert result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "team/b.md"


def test_an_annotation_is_one_line_with_its_separators_escaped():
    assert rendered(github, finding(root_path="a,b:c.md", message="100%0A\r\n::stop-commands::x")) == (
        "::error file=a%2Cb%3Ac.md,line=5,endLine=5,col=14,endColumn=20,title=memlint (duplicate-content)"
        "::a,b:c.md:5:14: duplicate-content: 100%250A%0D%0A::stop-commands::x\n"
    )


def test_annotations_come_worst_first():
    lines = rendered(github, finding(severity="info"), finding(severity="warning"), finding()).splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::notice"]


def test_an_annotation_of_several_lines_has_no_columns():
    assert "line=5,endLine=7,title=" in rendered(github, finding(end_line=7))


def test_a_code_quality_issue():
    assert json.loads(rendered(gitlab, finding(severity="warning", help="fix it"))) == [
        {
            "description": "wrong (fix it)",
            "check_name": "duplicate-content",
            "fingerprint": "0123456789abcdef",
            "severity": "minor",
            "location": {"path": "memory/a.md", "lines": {"begin": 5, "end": 5}},
        }
    ]


def test_junit_has_a_suite_a_file_and_a_failure_a_finding():
    root = ElementTree.fromstring(
        rendered(junit, finding(), finding(fingerprint="f"), finding(root_path="b.md"))
    )
    assert (root.get("tests"), root.get("failures")) == ("3", "3")
    assert [(suite.get("name"), len(suite)) for suite in root] == [("memory/a.md", 2), ("b.md", 1)]
    assert len({case.get("name") for case in root[0]}) == 2
    assert root.find(".//failure").text == "memory/a.md:5:14: error: wrong"


def test_junit_without_findings_has_one_passing_case():
    root = ElementTree.fromstring(rendered(junit))
    assert [len(case) for case in root.iter("testcase")] == [0]


@given(st.text(st.sampled_from("\x00\x08\x0b\x1b\x7f\ud800\ufffe\uffff\r\n<>&\"']é")))
def test_junit_is_well_formed_with_any_character(text):
    xml = rendered(junit, finding(message=text, help=text, root_path=text))
    assert len(ElementTree.fromstring(xml.encode()).findall(".//failure")) == 1


@pytest.mark.parametrize("name", ["sarif", "github", "gitlab", "junit"])
def test_check_writes_each_format(repo, name):
    done = repo.write(memory("a", "depends-on: [gone]")).run("check", "--format", name)
    assert "missing-dependency" in done.stdout
    assert "memory/reference_a.md" in done.stdout
