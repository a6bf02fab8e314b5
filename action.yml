name: memlint
description: Check AI agents' Markdown memory, and annotate the pull request with what is wrong.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: The stores or files to check, one a line. By default, every store in the repository.
    default: ""
  fail-on:
    description: The least severity that fails the step. One of error, warning and info.
    default: error
  since:
    description: Report only findings that this commit did not have. The checkout must include it.
    default: ""
  baseline:
    description: Report only findings that this baseline file does not have.
    default: ""
  config:
    description: The configuration file. By default, the nearest memlint.toml or pyproject.toml.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF, for code scanning.
    default: ""
  check:
    description: Set to false to only install memlint, for the steps that follow.
    default: "true"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # Only the `memlint` command goes on PATH, so the job keeps its own Python.
    - name: Install memlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home="$RUNNER_TEMP/memlint"
        "$PYTHON" -m venv "$home/venv"
        "$home/venv/bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        mkdir -p "$home/bin"
        ln -sf "$home/venv/bin/memlint" "$home/bin/memlint"
        echo "$home/bin" >> "$GITHUB_PATH"

    # Inputs arrive through the environment, where they cannot become shell code.
    - name: Check memory
      if: inputs.check != 'false'
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        SINCE: ${{ inputs.since }}
        BASELINE: ${{ inputs.baseline }}
        CONFIG: ${{ inputs.config }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=("--fail-on=$FAIL_ON")
        if [[ -n $SINCE ]]; then arguments+=("--since=$SINCE"); fi
        if [[ -n $BASELINE ]]; then arguments+=("--baseline=$BASELINE"); fi
        if [[ -n $CONFIG ]]; then arguments+=("--config=$CONFIG"); fi
        arguments+=(--)
        while read -r path; do
          if [[ -n $path ]]; then arguments+=("$path"); fi
        done <<< "$PATHS"

        status=0
        memlint check --format github "${arguments[@]}" || status=$?
        # After status 2 nothing was checked, so there is nothing to upload.
        if [[ -n $SARIF_FILE && $status -lt 2 ]]; then
          mkdir -p -- "$(dirname -- "$SARIF_FILE")"
          memlint check --format sarif "${arguments[@]}" > "$SARIF_FILE" || [[ -s $SARIF_FILE ]]
        fi
        exit "$status"
