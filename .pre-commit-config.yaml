# The hooks for working on payload-lint itself. They use the tools that `make lint` installs into .venv.
repos:
- repo: local
  hooks:
  - id: lint
    name: ruff, mypy and the check of imports
    entry: make lint
    language: system
    files: (\.py|pyproject\.toml)$
    pass_filenames: false
  - id: rule-reference
    name: docs/rules.md is current
    entry: make docs
    language: system
    files: ^rules/
    pass_filenames: false
