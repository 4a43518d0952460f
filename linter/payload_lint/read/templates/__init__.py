"""Go templates and `${VAR}`: one reader for operands, the CVO's own files and the texts of alerts."""
