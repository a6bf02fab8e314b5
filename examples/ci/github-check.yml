# Save as .github/workflows/memory.yml, with the repository that holds memlint in place of OWNER/memlint.
name: Memory

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # citations and `since` need git's history
          persist-credentials: false
      - uses: OWNER/memlint@main
        with:
          # A pull request answers only for what it breaks. On a push this is empty, and everything counts.
          since: ${{ github.event.pull_request.base.sha }}
