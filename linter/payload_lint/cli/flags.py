"""The flags that several commands share, and how list values are read."""

from itertools import takewhile
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from payload_lint.config.options import comma_separated
from payload_lint.engine.running.registry import OPENSHIFT_CI, all_rules
from payload_lint.errors import LintError
from payload_lint.release.facts import Release as Facts
from payload_lint.release.facts import known_releases


def rule_names(incomplete: str) -> list[str]:
    """Completes the last item of a list of rules."""
    head, comma, last = incomplete.rpartition(",")
    names = {"all", "default", OPENSHIFT_CI, *all_rules(), *(rule.family for rule in all_rules().values())}
    return [head + comma + name for name in sorted(names) if name.startswith(last)]


def _profiles() -> list[str]:
    return list(Facts(known_releases()[-1]).profiles)


def _feature_sets() -> list[str]:
    return list(Facts(known_releases()[-1]).feature_sets)


def items(values: list[str] | None) -> tuple[str, ...] | None:
    """A comma-separated list, which may be given in parts."""
    return None if values is None else comma_separated(",".join(values))


Text = str | None
Texts = list[str] | None
Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="PATH",
        help="A payload, a release image, an image root, or a component's directories and files.",
        show_default=False,
    ),
]
Release = Annotated[
    Text, typer.Option("--release", metavar="X.Y", help="The OpenShift release.", autocompletion=known_releases)
]
Component = Annotated[
    Text, typer.Option("--component", metavar="NAME", help="The component's image name in the release.")
]
Operands = Annotated[
    Texts,
    typer.Option(
        "--operands",
        metavar="PATH",
        help="What the operator applies itself; may be repeated. A run with no path finds it.",
    ),
]
Payload = Annotated[Text, typer.Option("--payload", metavar="DIR|IMAGE", help="Put the component into this payload.")]
Index = Annotated[
    Text, typer.Option("--index", metavar="FILE", help="A release index to use in place of the shipped one.")
]
Config = Annotated[
    Text, typer.Option("--config", metavar="FILE", help="The config file. By default, the nearest .payload-lint.yaml.")
]
Overrides = Annotated[
    Text, typer.Option("--overrides", metavar="FILE", help="A ClusterVersion, a list of overrides, or a patch.")
]
InstallConfig = Annotated[
    Text, typer.Option("--install-config", metavar="FILE", help="Only the cluster of this install-config.yaml.")
]
Profile = Annotated[
    Text, typer.Option("--profile", metavar="NAME", help="The cluster's profile.", autocompletion=_profiles)
]
FeatureSet = Annotated[
    Text, typer.Option("--feature-set", metavar="NAME", help="Its feature set.", autocompletion=_feature_sets)
]
Gates = Annotated[
    Texts,
    typer.Option(
        "--feature-gates", metavar="A,B", help="Exactly the gates that are on. By default, the feature set's."
    ),
]
Capabilities = Annotated[
    Texts,
    typer.Option(
        "--capabilities", metavar="A,B", help='Exactly the enabled capabilities; "" for none. By default, all.'
    ),
]
Cluster = Annotated[
    Text,
    typer.Option(
        "--cluster", metavar="FILE|DIR", help="Only this cluster: an install config, a ClusterVersion or a must-gather."
    ),
]
OnlyComponent = Annotated[
    Texts, typer.Option("--only-component", metavar="NAME", help="Report only on this component; may be repeated.")
]
RegistryConfig = Annotated[Text, typer.Option("--registry-config", metavar="FILE", help="The registry logins for oc.")]
IdmsFile = Annotated[Text, typer.Option("--idms-file", metavar="FILE", help="An ImageDigestMirrorSet, for oc.")]
IcspFile = Annotated[Text, typer.Option("--icsp-file", metavar="FILE", help="An ImageContentSourcePolicy, for oc.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Do not use the cache of findings. Only check has one.")]
Insecure = Annotated[bool, typer.Option("--insecure", help="Let oc reach a registry without verified TLS.")]


class EachOnce(TyperCommand):
    """Refuses two values for a flag that takes one, of which the parser would keep just the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = {
            name: one for one in self.params if isinstance(one, TyperOption) and not one.is_flag for name in one.opts
        }
        seen: dict[object, str] = {}
        words = iter(takewhile("--".__ne__, args))
        for word in words:
            name, equals, value = word.partition("=")
            if option := options.get(name):
                value = value if equals else next(words, "")
                if not option.multiple and seen.setdefault(option, value) != value and not ctx.resilient_parsing:
                    raise LintError(f'{name} is given twice, as "{seen[option]}" and "{value}"; it takes one value')
        return super().parse_args(ctx, args)
