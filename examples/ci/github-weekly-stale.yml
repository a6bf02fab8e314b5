# Save as .github/workflows/stale-memory.yml, with the repository that holds memlint in place of OWNER/memlint.
name: Stale memory

on:
  schedule:
    - cron: "0 7 * * 1"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # ages and drift come from git's history
          persist-credentials: false
      - uses: OWNER/memlint@main
        with:
          check: false
      - run: memlint report -o memory-report.html
      - uses: actions/upload-artifact@v4
        with:
          name: memory-report
          path: memory-report.html
      - name: Open an issue if anything is stale
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          status=0
          memlint stale --check --format markdown > stale.txt || status=$?
          if [ "$status" -ne 1 ]; then exit "$status"; fi
          # An issue holds 65,536 characters.
          head -c 65000 stale.txt | gh issue create --title "Memories to verify, $(date +%F)" --body-file -
