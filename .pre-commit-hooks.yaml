- id: payload-lint
  name: payload-lint
  description: Check OpenShift payload manifests for every cluster configuration.
  entry: payload-lint
  language: python
  # With any other setting, pre-commit skips a commit that only deletes a file, such as a Namespace's.
  pass_filenames: false
  always_run: true
  # Warnings do not fail the hook, and would otherwise never be seen.
  verbose: true
- id: payload-lint-new
  name: payload-lint (new findings)
  description: The same, but only for new findings.
  entry: payload-lint --since HEAD
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
