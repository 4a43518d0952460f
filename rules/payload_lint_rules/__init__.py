"""The built-in rules: a module or package for each family. They use only the public API, as a plug-in would."""
