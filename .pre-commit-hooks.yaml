# A deleted file breaks the memories that depend on it, and pre-commit never passes one. So both hooks always
# run, on whole stores. `--tracked` keeps an untracked file from satisfying a link.
- id: memlint
  name: memlint
  description: Check agent memory files.
  entry: memlint check --tracked
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: memlint-fix
  name: memlint --fix
  description: Check agent memory files, and apply the safe fixes.
  entry: memlint check --tracked --fix
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
