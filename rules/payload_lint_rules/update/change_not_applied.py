"""The rule `change-not-applied`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, Release, rule
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.model.schema.keywords import describe
from payload_lint_rules.apply.generic_path import NOT_COMPARED
from payload_lint_rules.update.successions import successions

Differences = Iterator[tuple[Field, Field, str]]  # the old field, the new one, and the change in words
CODES = {
    "not-merged": Code("The CVO's merge of a kind that it knows leaves the change out."),
    "not-written": Code("For any other kind, the CVO sees no reason to write, or keeps a dropped key."),
}


@rule("change-not-applied", "warning", requires="previous", codes=CODES)
def change_not_applied(payload: Payload) -> Iterator[Finding]:
    """A change that the CVO never makes to an existing object.

    Fresh and updated clusters then differ. For common kinds the CVO merges: it removes no label, annotation,
    ConfigMap key, toleration or node selector, and never updates fields such as `imagePullPolicy` or a startup probe.
    For other kinds it writes nothing if only the metadata differs.

    ```diff
     # previous/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       labels: {openshift.io/run-level: "1"}
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
    +  labels: {openshift.io/run-level: ""}
    ```
    """
    reported = set()
    for old, new, _ in successions(payload, (m for m in payload.live if not m.create_only)):
        for was, now, change in (
            _typed(old, new, payload.release) if payload.kinds.is_typed(new) else _generic(old, new, payload)
        ):
            if (new, change) not in reported:
                reported.add((new, change))
                yield Finding(
                    now,
                    f"{new} {change}, but not on clusters that update",
                    code="not-merged" if payload.kinds.is_typed(new) else "not-written",
                    related=[Related(was, "in the previous release")],
                    effect="updated clusters will keep the old state, and fresh ones will get the new",
                    remedy="set a harmless value in place of removing it, or replace the object under a new name",
                    fingerprint=change,
                )


def _generic(old: Manifest, new: Manifest, payload: Payload) -> Differences:
    content = [key for key in new.body if key not in NOT_COMPARED]
    for key, field in old.at().items():
        if key not in NOT_COMPARED and key not in new.body and field:
            yield field, new[key], f"drops {key}"
    # The server fills in defaults on most built-in kinds, so they always differ and are always rewritten.
    rewritten = new.group in payload.kinds.built_in_groups and not new.is_a("Secret", "NetworkPolicy")
    if not rewritten and all(old.body.get(key) == new.body[key] for key in content):
        for section in ("labels", "annotations"):
            was, now = old.metadata[section], new.metadata[section]
            for key in sorted(was.mapping.keys() | now.mapping.keys()):
                if was[key].value != now[key].value and not _is_inert(now[key], payload.release):
                    yield was[key], now[key], f'changes the {section[:-1]} "{key}"'


def _typed(old: Manifest, new: Manifest, release: Release) -> Differences:
    yield from _metadata(old.metadata, new.metadata, "", release)
    yield from _unmerged(old.at(), new.at(), new.kind, release)
    if new.is_a("ConfigMap"):
        yield from _dropped_keys(old["data"], new["data"], "key")
    elif new.is_a("ImageStream"):
        kept = {tag["name"].text for tag in new["spec"]["tags"]}
        for tag in old["spec"]["tags"]:
            if tag["name"].text not in kept and not tag["name"].text[:1].isdigit():  # a version's tag is meant to stay
                yield tag, new["spec"]["tags"], f'drops the tag "{tag["name"].text}"'
    elif new.is_a(*WORKLOADS):
        yield from _metadata(old.template["metadata"], new.template["metadata"], "pod ", release)
        yield from _pod(old.pod, new.pod, release)
        containers = {container["name"].text: container for container in old.containers}
        for now in new.containers:
            if was := containers.get(now["name"].text):
                yield from _unmerged(was, now, "container", release)
                yield from _security_context(was["securityContext"], now["securityContext"], release)


def _pod(was: Field, now: Field, release: Release) -> Differences:
    yield from _unmerged(was, now, "pod", release)
    yield from _dropped_keys(was["nodeSelector"], now["nodeSelector"], "node selector")
    yield from _security_context(was["securityContext"], now["securityContext"], release)
    kept = [_toleration(toleration) for toleration in now["tolerations"]]
    for toleration in was["tolerations"]:
        if _toleration(toleration) not in kept:
            yield (
                toleration,
                now["tolerations"],
                f'drops or edits its toleration of "{toleration["key"].text or "every taint"}"',
            )


def _toleration(toleration: Field) -> dict[str, object]:
    return {key: value for key, value in toleration.mapping.items() if value not in ("", None, "Equal")}


def _security_context(was: Field, now: Field, release: Release) -> Differences:
    if not release.has("security-context-removal-merged"):
        yield from _dropped_keys(was, now, "securityContext field")
    if now.path[-2] != "spec" and was and now and was["runAsGroup"].value != now["runAsGroup"].value:
        yield was["runAsGroup"], now["runAsGroup"], "changes a container's runAsGroup"
    for path in (("capabilities", "add"), ("capabilities", "drop"), ("sysctls",), ("supplementalGroups",)):
        kept = [item.value for item in now.at(*path)]
        for item in was.at(*path) if now[path[0]] else ():
            if item.value not in kept:
                yield item, now.at(*path), f"drops {describe(item.value)} from {'.'.join(path)}"


def _metadata(was: Field, now: Field, owner: str, release: Release) -> Differences:
    for section in ("labels", "annotations"):
        dropped = _dropped_keys(was[section], now[section], owner + section[:-1])
        yield from (difference for difference in dropped if difference[0] and not _is_inert(difference[0], release))


def _dropped_keys(was: Field, now: Field, noun: str) -> Differences:
    return ((field, now[key], f'drops the {noun} "{key}"') for key, field in was.items() if key not in now)


def _unmerged(was: Field, now: Field, where: str, release: Release) -> Differences:
    for name in release.names("never_updated", at=where):
        path = name.split(".")
        defaults = release.names("server_defaults", field=path[-1])
        before, after = (
            None if f.value in defaults or f.value in ([], {}) else f.value for f in (was.at(*path), now.at(*path))
        )
        if before != after and (before or after or name.startswith(("automount", "hostUsers"))):
            owner = f' of "{now["name"].text}"' if where == "container" else ""
            yield was.at(*path), now.at(*path), f"changes {name}{owner}"
    for name in release.names("never_removed", at=where):
        if was[name] and not now[name]:
            yield was[name], now[name], f"drops {name}"


def _is_inert(field: Field, release: Release) -> bool:
    return any(fnmatchcase(str(field.path[-1]), pattern) for pattern in release.names("inert_annotations"))
