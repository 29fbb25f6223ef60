name: vaplint
description: Finds Kubernetes admission deadlocks before a restart does
inputs:
  path:
    description: The file or folder to check
    default: .
  fail-on:
    description: error, warning or never
    default: error
  args:
    description: Further flags for `vaplint check`, separated by spaces or on several lines
    default: ""
  sarif:
    description: Also write a SARIF report to this file
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/vaplint"
        "$RUNNER_TEMP/vaplint/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - uses: actions/cache@v4
      with:
        path: ${{ env.XDG_CACHE_HOME || '~/.cache' }}/vaplint/renders
        key: vaplint-${{ runner.os }}-${{ github.sha }}
        restore-keys: vaplint-${{ runner.os }}-
    - shell: bash
      env:
        TARGET: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
      run: |
        read -r -d '' -a flags <<< "$ARGS" || true # it reports the end of its input as a failure
        check() { "$RUNNER_TEMP/vaplint/bin/vaplint" check "${flags[@]}" --fail-on "$FAIL_ON" --format "$1" -- "$TARGET"; }
        # The run after this one gives the same exit code.
        if [ -n "$SARIF" ]; then check sarif > "$SARIF" || true; fi
        check github
