name: payload-lint
description: Check OpenShift payload manifests for every cluster configuration, and annotate the pull request.
inputs:
  args:
    description: Paths and flags for payload-lint, separated by blanks.
    default: ""
  only-new:
    description: On a pull request, report only new findings. Check out with fetch-depth 0.
    default: "false"
  working-directory:
    description: The directory to run in.
    default: "."
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        # Later steps of the job keep their own Python. So each step here sets the path to this one's shared library.
        update-environment: false
    - name: Install payload-lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export LD_LIBRARY_PATH
        "$PYTHON" -m venv "$RUNNER_TEMP/payload-lint"
        "$RUNNER_TEMP/payload-lint/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Run payload-lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ARGS: ${{ inputs.args }}
        SINCE: ${{ inputs.only-new == 'true' && github.event.pull_request.base.sha || '' }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        # The event's base can lag behind the merge commit, which would then bring other people's changes with it.
        if [ -n "$SINCE" ] && git rev-parse -q --verify 'HEAD^2' > /dev/null && [ "$(git rev-parse HEAD)" != "$PULL_HEAD" ]; then
          SINCE='HEAD^1'
        fi
        LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export LD_LIBRARY_PATH
        read -r -d '' -a words <<< "$ARGS" || true
        "$RUNNER_TEMP/payload-lint/bin/payload-lint" check --format github ${SINCE:+--since "$SINCE"} "${words[@]}"
