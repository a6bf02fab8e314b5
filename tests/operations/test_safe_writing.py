import json
import os
from base64 import b64encode

import pytest
from faults import at_disk_call, disk_full, killed_at, snapshot

from memlint.model.errors import MemlintError
from memlint.system import journal
from memlint.system.paths import real
from memlint.system.reading import digest
from memlint.system.staging import Step
from memlint.system.writing import FileChange, write

OLD = {"a.md": b"a", "b.md": b"b"}
NEW = {"a.md": b"A", "sub/c.md": b"B", "d.md": b"D"}


@pytest.fixture
def store(tmp_path):
    folder = tmp_path / "store"
    folder.mkdir()
    for name, data in OLD.items():
        (folder / name).write_bytes(data)
    return folder


def change_all(store):
    at = real(store)
    changes = [
        FileChange(f"{at}/a.md", b"a", b"A"),
        FileChange(f"{at}/b.md", b"b", b"B", f"{at}/sub/c.md"),
        FileChange(f"{at}/d.md", None, b"D"),
    ]
    write(changes, [at], together=True)


def rewrite(store, name, before=b"a"):
    write([FileChange(f"{real(store)}/{name}", before, b"new")], [real(store)])


def finish(store):
    if journal.is_pending(real(store)):
        journal.replay(real(store))
    elif snapshot(store, hidden=False) == OLD:
        change_all(store)


def test_rewrites_moves_and_creates_and_leaves_nothing_else(store):
    change_all(store)
    assert snapshot(store) == NEW


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o777])
def test_the_mode_stays(store, mode):
    (store / "a.md").chmod(mode)
    rewrite(store, "a.md")
    assert (store / "a.md").stat().st_mode & 0o777 == mode


def test_a_file_that_only_moves_keeps_its_modification_time(store):
    os.utime(store / "a.md", (1000, 1000))
    write([FileChange(f"{real(store)}/a.md", b"a", b"a", f"{real(store)}/z.md")], [real(store)])
    assert (store / "z.md").stat().st_mtime == 1000


@pytest.mark.parametrize(
    ("name", "reason"),
    [("b.md", "has changed since it was read"), ("d.md", "already exists"), ("sub/c.md", "already exists")],
)
def test_a_file_saved_meanwhile_stops_the_whole_change(store, name, reason):
    (store / "sub").mkdir()
    with (
        at_disk_call(1, lambda: (store / name).write_bytes(b"theirs")),
        pytest.raises(MemlintError, match=reason),
    ):
        change_all(store)
    assert snapshot(store) == OLD | {name: b"theirs"}


def test_a_read_only_file_is_refused(store):
    (store / "b.md").chmod(0o444)
    with pytest.raises(MemlintError, match="is read-only"):
        change_all(store)
    assert snapshot(store) == OLD


def test_a_symlink_within_the_store_stays_a_symlink(store):
    (store / "link.md").symlink_to("a.md")
    rewrite(store, "link.md")
    assert (store / "link.md").is_symlink() and (store / "a.md").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "before"), [("link.md", b"x"), ("door/x.md", b"x"), ("door/new/y.md", None)]
)
def test_nothing_is_written_through_a_symlink_out_of_the_store(store, tmp_path, name, before):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "x.md").write_bytes(b"x")
    (store / "link.md").symlink_to(outside / "x.md")
    (store / "door").symlink_to(outside)
    with pytest.raises(MemlintError, match="the store"):
        rewrite(store, name, before)
    assert os.listdir(outside) == ["x.md"] and (outside / "x.md").read_bytes() == b"x"


def test_a_symlink_with_the_staged_name_is_not_followed(store, tmp_path):
    (tmp_path / "other").write_bytes(b"other")
    os.symlink(tmp_path / "other", Step(f"{real(store)}/a.md", None, digest(b"new")).staged)
    rewrite(store, "a.md")
    assert (tmp_path / "other").read_bytes() == b"other" and snapshot(store) == OLD | {"a.md": b"new"}


@pytest.mark.parametrize("moment", range(8))
def test_a_full_disk_is_a_clear_error_and_a_second_try_finishes(store, moment):
    with at_disk_call(moment, disk_full), pytest.raises(MemlintError, match="No space left"):
        change_all(store)
    assert journal.is_pending(real(store)) or snapshot(store) == OLD
    finish(store)
    assert snapshot(store) == NEW


@pytest.mark.parametrize("moment", range(9))
def test_a_killed_run_is_finished(store, moment):
    assert killed_at(moment, lambda: change_all(store))
    finish(store)
    assert snapshot(store) == NEW


@pytest.mark.parametrize("moment", range(4, 9))
def test_a_journal_is_not_finished_once_a_file_has_changed(store, moment):
    killed_at(moment, lambda: change_all(store))
    (store / "a.md").write_bytes(b"theirs")
    left = snapshot(store, hidden=False)
    assert journal.replay(real(store)).changed == [f"{real(store)}/a.md"]
    assert snapshot(store) == left


@pytest.mark.parametrize("moment", range(5, 9))
def test_a_journal_is_not_finished_after_a_checkout(store, moment):
    killed_at(moment, lambda: change_all(store))
    for name, data in OLD.items():
        (store / name).write_bytes(data)
    left = snapshot(store, hidden=False)
    assert journal.replay(real(store)).changed
    assert snapshot(store) == left


@pytest.mark.parametrize(
    ("moment", "name"), [(4, "a.md"), (4, "b.md"), (5, "b.md"), (5, "d.md"), (6, "sub/c.md")]
)
def test_a_file_saved_between_the_renames_is_kept_and_the_rest_is_undone(store, moment, name):
    with (
        at_disk_call(moment, lambda: (store / name).write_bytes(b"theirs")),
        pytest.raises(MemlintError, match="changed during the run"),
    ):
        change_all(store)
    assert snapshot(store) == OLD | {name: b"theirs"}


def test_independent_changes_go_on_past_a_file_that_was_saved(store):
    at = real(store)
    changes = [FileChange(f"{at}/{name}", data, b"new") for name, data in OLD.items()]
    with at_disk_call(2, lambda: (store / "a.md").write_bytes(b"theirs")), pytest.raises(MemlintError):
        write(changes, [at])
    assert snapshot(store) == {"a.md": b"theirs", "b.md": b"new"}


@pytest.mark.parametrize("moment", range(5))
def test_a_deletion_is_finished_too(store, moment):
    at = real(store)
    changes = [FileChange(f"{at}/a.md", b"a", None), FileChange(f"{at}/b.md", b"b", b"B")]
    assert killed_at(moment, lambda: write(changes, [at], together=True))
    journal.replay(at) if journal.is_pending(at) else write(changes, [at], together=True)
    assert snapshot(store) == {"b.md": b"B"}


def test_staged_files_are_swept_once_they_are_old(store):
    young, old = (store / f".memlint-{digit * 32}.tmp" for digit in "01")
    young.touch()
    old.touch()
    os.utime(old, (0, 0))
    rewrite(store, "a.md")
    assert young.exists() and not old.exists()


def plant(store, inode=None, **step):
    path = store / journal.JOURNAL_NAME
    path.touch()
    known = b64encode(digest(b"a")).decode()
    steps = [{"before": known, "after": known, **step}]
    path.write_text(json.dumps({"inode": inode or path.stat().st_ino, "steps": steps}))


@pytest.mark.parametrize(
    "step",
    [
        {"path": "a.md", "destination": "z.md", "inode": 1},
        {"path": "a.md", "destination": "../z.md"},
        {"path": "a.md", "destination": "door/z.md"},
        {"path": "a.md", "destination": ".git/z.md"},
        {"path": "../a.md", "destination": "z.md"},
        {"path": "a\0.md"},
        {"path": 3},
    ],
)
def test_a_journal_from_elsewhere_is_not_followed(store, tmp_path, step):
    (store / "door").symlink_to(tmp_path)
    plant(store, **step)
    before = snapshot(tmp_path)
    with pytest.raises(MemlintError, match="not a journal that memlint wrote"):
        journal.replay(real(store))
    assert snapshot(tmp_path) == before


def test_a_journal_cannot_move_one_file_over_another(store):
    plant(store, path="a.md", destination="b.md")
    assert journal.replay(real(store)).changed
    assert snapshot(store) == OLD


@pytest.mark.parametrize("moves", [True, False])
def test_a_name_that_the_disk_refuses_changes_nothing_and_leaves_no_journal(store, moves):
    at = real(store)
    long = f"{at}/{'x' * 300}.md"
    last = FileChange(f"{at}/b.md", b"b", b"b", long) if moves else FileChange(long, None, b"new")
    with pytest.raises(MemlintError, match="nothing was written"):
        write([FileChange(f"{at}/a.md", b"a", b"A"), last], [at], together=True)
    assert snapshot(store) == OLD


def test_a_move_out_of_a_read_only_folder_changes_nothing(store, monkeypatch):
    at = real(store)
    # Permissions do not bind root, who may be running the tests.
    monkeypatch.setattr(os, "access", lambda path, _mode: path != at)
    with pytest.raises(MemlintError, match="is read-only; nothing was written"):
        write([FileChange(f"{at}/b.md", b"b", b"b", f"{at}/sub/c.md")], [at], together=True)
    assert snapshot(store) == OLD


def test_a_journal_is_finished_after_its_empty_folder_was_cleaned_away(store):
    at = real(store)
    journal.record(at, [Step(f"{at}/b.md", digest(b"b"), digest(b"b"), f"{at}/sub/c.md")])
    journal.replay(at)
    assert snapshot(store) == {"a.md": b"a", "sub/c.md": b"b"}
