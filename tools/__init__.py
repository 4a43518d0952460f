"""Commands for maintainers. None of this ships."""
