"""Where keys stand in a file."""

import pytest

from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.decode import decode


def source(data):
    return SourceFile("a.yaml", data, decoded=decode(data))


@pytest.mark.parametrize(
    "text",
    ["\ufeff# é\r\nx: 1\r\n---\r\nà: [é, {key: v}]\r\n", '{"x": "\\ud83d\\ude00"}\n\n\n{"à":["\\/", {"key": 1}]}'],
)
def test_positions_count_characters(parser, text):
    region = source(text.encode()).layout().find(1, ("à", 1, "key"))
    assert region.line == 4
    assert region.source[region.column - 1 : region.end_column - 1] in ("key: v", '"key": 1')
