"""What the closing lines and the JSON summary say of a run's bundles."""

from payload_lint.engine.result import Result
from payload_lint.loader.bundles.loading import LoadedBundle
from payload_lint.model.bundles.facts import csv_of, name_of
from payload_lint.util.wording import counted, listed

_MOST_IN_FULL = 10


def bundles_read(result: Result) -> list[str]:
    """A sentence on each bundle and on what it was taken to replace, and one on the bundles that were left out."""
    bundles, left_out = result.target.bundles, result.target.inputs.bundles_left_out
    sentences = [_sentence_on(loaded, result) for loaded in bundles]
    if len(bundles) > _MOST_IN_FULL:
        updates = sum(loaded.payload.cvo.previous is not None for loaded in bundles)
        sentences = [f"Bundles: {len(bundles)}, of which {updates} were judged as updates; --format json lists them."]
    if left_out:
        sentences.append(f"Earlier or example bundles are checked only if they are named: {listed(left_out, most=3)}.")
    return sentences


def _sentence_on(loaded: LoadedBundle, result: Result) -> str:
    bundle, payload = loaded
    if not payload.manifests:
        return f"Bundle: {bundle.directory}, whose objects were not checked."
    sentence = f"Bundle: {name_of(bundle)} in {bundle.directory}, with {counted(len(payload.manifests), 'object')}"
    if payload.cvo.starts:
        return f"{sentence}, as an update from {listed(start.name for start in payload.cvo.starts)}."
    if result.options.judges_no_update:
        return f"{sentence}."
    replaces = csv_of(bundle)["spec"]["replaces"].text
    wanted = f"the bundle before it, such as {replaces}," if replaces else "the bundle before it"
    return f"{sentence}; {wanted} was not found, so no update was judged; --previous names it."
