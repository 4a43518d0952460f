"""`python -m payload_lint`."""

from payload_lint.cli import main

main()
