import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from kit import PROJECT, memory

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
RECIPES = PROJECT / "examples/ci"
BROKEN = memory("a", "depends-on: [gone]")


def bash(repo, script, **variables):
    path = os.pathsep.join([str(repo.root / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path} | variables
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(
        command, cwd=repo.root, env=environment, capture_output=True, text=True, check=False
    )


def run_action(repo, **given):
    """The action's last step, with its inputs put into the environment as a runner does it."""
    step = ACTION["runs"]["steps"][-1]
    inputs = {
        f"${{{{ inputs.{name} }}}}": given.get(name.replace("-", "_"), declared["default"])
        for name, declared in ACTION["inputs"].items()
    }
    return bash(repo, step["run"], **{name: inputs[value] for name, value in step["env"].items()})


def test_the_action_passes_a_clean_store(repo):
    done = run_action(repo.write(memory("a")))
    assert (done.returncode, done.stdout) == (0, "")


def test_the_action_annotates_fails_and_still_writes_sarif(repo):
    done = run_action(repo.write(BROKEN), sarif_file="new/folder/out.sarif")
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=memory/reference_a.md,line=5,")
    assert len(json.loads(repo.read("new/folder/out.sarif"))["runs"][0]["results"]) == 1


def test_the_action_writes_no_sarif_when_it_could_not_check(repo):
    assert run_action(repo, sarif_file="out.sarif").returncode == 2
    assert not (repo.root / "out.sarif").exists()


def test_the_action_passes_its_inputs_on(repo):
    repo.write(BROKEN, memory("b", body="[[nowhere]]"), {"off.toml": "[rules]\nmissing-dependency = 'off'\n"})
    repo.commit().run("check", "--write-baseline", "known.json")
    assert run_action(repo, since="HEAD").returncode == 0
    assert run_action(repo, baseline="known.json").returncode == 0
    assert run_action(repo, config="off.toml").returncode == 0
    assert run_action(repo, paths="memory/reference_b.md\n").returncode == 0
    assert run_action(repo, paths="memory/reference_b.md", fail_on="warning").returncode == 1


def test_an_input_is_only_ever_text(repo):
    folder = "-my $(touch ran) *"
    repo.write({f"{folder}/{path}": text for path, text in BROKEN.items()})
    assert run_action(repo, paths=folder).returncode == 1
    assert not (repo.root / "ran").exists()
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflows_pass_actionlint(repo):
    # As a local action, it has its metadata and the workflows' inputs checked too.
    repo.write({"action.yml": (PROJECT / "action.yml").read_text()})
    for recipe in RECIPES.glob("github-*.yml"):
        repo.write(
            {f".github/workflows/{recipe.name}": recipe.read_text().replace("OWNER/memlint@main", "./")}
        )
    done = bash(repo.commit(), "actionlint")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("days", "opens_issue"), [(30, True), (-1, False)])
def test_the_weekly_recipe_opens_an_issue_only_for_stale_memory(repo, days, opens_issue):
    workflow = yaml.safe_load((RECIPES / "github-weekly-stale.yml").read_text())
    repo.write(
        memory("a", "last-verified: 2020-01-01", f"staleness-days: {days}"), {"bin/gh": "#!/bin/sh\ncat\n"}
    )
    (repo.root / "bin/gh").chmod(0o755)
    done = bash(repo, workflow["jobs"]["report"]["steps"][-1]["run"])
    assert (done.returncode, "Memories to verify" in done.stdout) == (0, opens_issue)


def test_the_gitlab_recipe_reports_everything_and_fails_on_what_is_new(repo):
    script = "\n".join(yaml.safe_load((RECIPES / "gitlab-ci.yml").read_text())["memory"]["script"])
    repo.write(BROKEN).commit()
    assert bash(repo, script, CI_MERGE_REQUEST_DIFF_BASE_SHA="").returncode == 1
    assert bash(repo, script, CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD").returncode == 0
    assert len(json.loads(repo.read("gl-code-quality-report.json"))) == 1


def test_every_recipe_fetches_the_history_that_citations_need(repo):
    suggested = repo.write(memory("a")).run("init")
    recipes = [recipe.read_text() for recipe in RECIPES.glob("github-*.yml")]
    for text in (suggested.stdout + suggested.stderr, *recipes):
        assert "fetch-depth: 0" in text
