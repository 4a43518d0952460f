- id: payload-lint
  name: payload-lint
  description: Check OpenShift payload manifests for every cluster configuration.
  entry: payload-lint --hide-old
  language: python
  # With any other setting, pre-commit skips a commit that only deletes a file, such as a Namespace's.
  pass_filenames: false
  always_run: true
  # Warnings do not fail the hook, and would otherwise never be seen.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: payload-lint-new
  name: payload-lint (new findings)
  description: The same, but only new findings fail.
  entry: payload-lint --since HEAD
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  # By the time of a push, nothing is new since HEAD.
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
