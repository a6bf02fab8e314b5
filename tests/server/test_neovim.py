"""The manual's lines for Neovim, run in Neovim."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kit import PROJECT, memory

SCRIPT = """
local function await(what, condition)
  assert(vim.wait(30000, condition, 20), 'waited in vain for ' .. what)
end
local function has(count)
  return function() return #vim.diagnostic.get(0) == count end
end
local function line(number) return vim.fn.getline(number) end
local seen = {}

vim.cmd('filetype on')
vim.cmd.edit('memory/reference_a.md')
await('the first diagnostics', has(1))
vim.fn.append('$', '🔥 [it](gone.md)')
await('those of the edit', has(2))
local found = vim.diagnostic.get(0, { lnum = 7 })[1]
seen.link = { found.code, line(8):sub(found.col + 1, found.end_col) }

vim.fn.cursor(3, 1)
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('the fix', has(1))
seen.fixed = line(3)

vim.fn.cursor(5, 15)
vim.lsp.buf.rename('plan')
await('the new name', function() return line(5) == 'depends-on: [plan]' end)
vim.cmd('silent wall')

vim.cmd.bwipeout('memory/reference_road_map.md')
os.remove('memory/reference_road_map.md')
await('the deleted file to be missed', has(2))
seen.missing = vim.diagnostic.get(0, { lnum = 4 })[1].code

local client = vim.lsp.get_clients({ name = 'memlint' })[1]
client:stop()
await('the server to end', function() return vim.lsp.get_client_by_id(client.id) == nil end)
io.stdout:write(vim.json.encode(seen))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_diagnostics_a_fix_and_a_rename(repo, tmp_path):
    (setup,) = re.findall(r"(?s)```lua\n(.*?)```", (PROJECT / "docs/agents.md").read_text(encoding="utf-8"))
    (tmp_path / "test.lua").write_text(setup + SCRIPT, encoding="utf-8")
    ((name, text),) = memory("a", "depends-on: [road-map]").items()
    repo.write({name: text.replace("A thing", "Rule: a thing")}, memory("road-map")).commit()
    folders = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-l", tmp_path / "test.lua"],
        env=os.environ | folders | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "link": ["broken-link", "[it](gone.md)"],
        "fixed": 'description: "Rule: a thing to know"',
        "missing": "missing-dependency",
    }
    assert "depends-on: [plan]" in repo.read(name)
