"""The flags that several commands share, and how list values are read."""

from typing import Annotated

import typer

from payload_lint.config.options import comma_separated
from payload_lint.engine.registry import all_rules
from payload_lint.release.facts import Release as Facts
from payload_lint.release.facts import known_releases


def rule_names(incomplete: str) -> list[str]:
    """Completes the last item of a list of rules."""
    head, comma, last = incomplete.rpartition(",")
    names = {"all", "default", *all_rules(), *(rule.family for rule in all_rules().values())}
    return [head + comma + name for name in sorted(names) if name.startswith(last)]


def _profiles() -> list[str]:
    return list(Facts(known_releases()[-1]).profiles)


def _feature_sets() -> list[str]:
    return list(Facts(known_releases()[-1]).feature_sets)


def items(value: str | None) -> tuple[str, ...] | None:
    """A comma-separated list."""
    return None if value is None else comma_separated(value)


Text = str | None
Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="PATH",
        help="A payload, an image root, or a component's directories and files.",
        show_default=False,
    ),
]
Release = Annotated[
    Text, typer.Option("--release", metavar="X.Y", help="The OpenShift release.", autocompletion=known_releases)
]
Component = Annotated[
    Text, typer.Option("--component", metavar="NAME", help="The component's image name in the release.")
]
Payload = Annotated[Text, typer.Option("--payload", metavar="DIR", help="Put the component into this payload.")]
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
    Text,
    typer.Option(
        "--feature-gates", metavar="A,B", help="Exactly the gates that are on. By default, the feature set's."
    ),
]
Capabilities = Annotated[
    Text,
    typer.Option(
        "--capabilities", metavar="A,B", help='Exactly the enabled capabilities; "" for none. By default, all.'
    ),
]
