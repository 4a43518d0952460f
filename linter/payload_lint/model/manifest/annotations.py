"""The annotations and labels that OpenShift gives a meaning, and how their values are read."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from payload_lint.util.wording import near_miss

INCLUDE = "include.release.openshift.io/"
EXCLUDE = "exclude.release.openshift.io/"
CAPABILITY = "capability.openshift.io/name"
FEATURE_SET = "release.openshift.io/feature-set"
FEATURE_GATE = "release.openshift.io/feature-gate"
MAJOR_VERSION = "release.openshift.io/major-version"
DELETE = "release.openshift.io/delete"
CREATE_ONLY = "release.openshift.io/create-only"
BOOTSTRAP_REQUIRED = "release.openshift.io/bootstrap-required"
VERIFICATION = "release.openshift.io/verification-config-map"
CVO_PREFIX = "release.openshift.io/"
CVO_KEYS = (FEATURE_SET, FEATURE_GATE, MAJOR_VERSION, DELETE, CREATE_ONLY, BOOTSTRAP_REQUIRED, VERIFICATION)
INJECT_PROXY = "config.openshift.io/inject-proxy"
INJECT_TLS = "config.openshift.io/inject-tls"
INJECT_SERVICE_CA = ("service.beta.openshift.io/inject-cabundle", "service.alpha.openshift.io/inject-cabundle")
SERVING_CERT = tuple(f"service.{stage}.openshift.io/serving-cert-secret-name" for stage in ("beta", "alpha"))
NODE_SELECTOR = "openshift.io/node-selector"
DEFAULT_TOLERATIONS = "scheduler.alpha.kubernetes.io/defaultTolerations"
SCC_UID_RANGE = "openshift.io/sa.scc.uid-range"
SCC_GROUP_RANGE = "openshift.io/sa.scc.supplemental-groups"

# Annotations of a pod.
REQUIRED_SCC = "openshift.io/required-scc"
WORKLOAD_PARTITION = "target.workload.openshift.io/management"

# Labels.
INJECT_TRUSTED_CA = "config.openshift.io/inject-trusted-cabundle"
CLUSTER_MONITORING = "openshift.io/cluster-monitoring"
RUN_LEVEL = "openshift.io/run-level"
POD_SECURITY = "pod-security.kubernetes.io/enforce"
POD_SECURITY_VERSION = "pod-security.kubernetes.io/enforce-version"
POD_SECURITY_SYNC = "security.openshift.io/scc.podSecurityLabelSync"
NAMESPACE_NAME = "kubernetes.io/metadata.name"


class NameList(NamedTuple):
    """A list of names in an annotation. `meant` is its likely intent, in which `unknown` are past guessing."""

    written: list[str]
    meant: list[str]
    unknown: list[str]


def read_names(value: str, separator: str, known: Sequence[str]) -> NameList:
    """Split as the CVO does, with no trimming; and again forgivingly, to learn what was meant."""
    words = [word for word in re.split(r"[\s,+;|&]+", value) if word]
    meant = list(dict.fromkeys(_meant_by(word, known) for word in words))
    return NameList(value.split(separator), meant, [word for word in meant if word not in known])


def _meant_by(word: str, known: Sequence[str]) -> str:
    """The known name that a word was meant to be. With another version or a further word, it is a name of its own."""
    if word in known:
        return word
    guess = near_miss(word, known)
    if guess is None:
        return word
    if guess.lower() == word.lower():
        return guess
    has_further_word = word.startswith(guess) and re.fullmatch("[A-Z][A-Za-z]+", word[len(guess) :])
    if has_further_word or re.findall("[0-9]+", word) != re.findall("[0-9]+", guess):
        return word
    return guess


def read_gates(value: str) -> tuple[frozenset[str], frozenset[str]]:
    """The gates that a feature-gate expression wants on, and off."""
    items = [item for item in map(str.strip, value.split(",")) if item]
    return frozenset(i for i in items if i[0] != "-"), frozenset(i[1:] for i in items if i[0] == "-")


def allows_major(value: str, major: int) -> bool | None:
    """Whether a major-version list admits a version; None if the CVO cannot read the list."""
    wanted, unwanted = read_gates(value)
    if not all(re.fullmatch("[0-9]{1,19}", item) for item in wanted | unwanted):
        return None
    yes, no = set(map(int, wanted)), set(map(int, unwanted))
    if yes & no:
        return None
    return major not in no and (not yes or major in yes)


def as_written(value: Any) -> str:
    """The string that a value would be if it were quoted."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    return json.dumps(value)
