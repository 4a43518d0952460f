spec:
  overrides:
