# Save as .github/workflows/memory-scanning.yml, with the repository that holds memlint in place of OWNER/memlint.
name: Memory scanning

on:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # citations need git's history
          persist-credentials: false
      - uses: OWNER/memlint@main
        with:
          sarif-file: memlint.sarif
      - if: ${{ !cancelled() && hashFiles('memlint.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: memlint.sarif
          category: memlint
