# For a tag such as v1.0.0: builds the wheel, tests it as users get it, and keeps it as an artifact of the run.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
    - run: make wheel TAG="$GITHUB_REF_NAME"
    - uses: actions/upload-artifact@v4
      with:
        name: dist
        path: dist/
        if-no-files-found: error
