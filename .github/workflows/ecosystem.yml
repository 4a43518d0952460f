name: ecosystem
on:
  pull_request:
permissions:
  contents: read
jobs:
  ecosystem:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 2  # the merge commit, and the base branch as its first parent
        persist-credentials: false
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
    - run: make --silent ecosystem OLD=HEAD^1 | tee -a "$GITHUB_STEP_SUMMARY"
      shell: bash
