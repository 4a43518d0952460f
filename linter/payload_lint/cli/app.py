"""The typer commands. Each turns flags into a call and its result into output."""

import datetime
import os
import re
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from payload_lint.cli import check as checking
from payload_lint.cli import flags
from payload_lint.cli.flags import Text, Texts, items
from payload_lint.cli.outputs import refuse_inputs
from payload_lint.cli.terminal import emit, notify, progress_line, say
from payload_lint.config.cluster import ClusterFlags, from_flags
from payload_lint.config.file import FILE_NAME, Config
from payload_lint.config.options import Options
from payload_lint.engine.running.registry import all_rules, expand, rules_with_checks, split_code
from payload_lint.errors import LintError
from payload_lint.loader.target import LintTarget, load_target, open_tree
from payload_lint.read.files.image import RegistryAccess, is_pull_spec
from payload_lint.release.index import index_bytes
from payload_lint.util.atomic_write import write_file
from payload_lint.util.wording import counted
from payload_lint.version import __version__

_TOP_LEVEL_FLAGS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


class _ImpliedCheck(TyperGroup):
    """A command line that starts with no command is a `check`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args:
            is_implied = args[0] not in self.commands and args[0] not in _TOP_LEVEL_FLAGS
        else:
            is_implied = not ctx.resilient_parsing  # a shell that completes the first word wants the commands
        if is_implied:
            args = ["check", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        implied = self.commands["check"]
        options = implied.shell_complete(implied.make_context("check", [], ctx, resilient_parsing=True), incomplete)
        return list({item.value: item for item in [*super().shell_complete(ctx, incomplete), *options]}.values())


app = typer.Typer(
    cls=_ImpliedCheck,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _version(wanted: bool) -> None:
    if wanted:
        emit(f"payload-lint {__version__}\n")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Lint OpenShift release payloads for every cluster configuration at once.

    `check` is implied; `payload-lint check --help` lists its flags.

    \b
    Examples:
      payload-lint                             lint this operator's repository
      payload-lint manifests/                  lint an extracted payload
      payload-lint diff origin/main...         see what this branch changes, and on which clusters
      payload-lint why Namespace/NAME DIR      learn which clusters get an object
      payload-lint explain missing-capability  read about a rule
    """


@app.command(cls=flags.EachOnce)
def check(
    paths: flags.Paths = None,
    operands: flags.Operands = None,
    release: flags.Release = None,
    payload: flags.Payload = None,
    component: flags.Component = None,
    previous: Annotated[
        Texts,
        typer.Option(
            metavar="REF|DIR|IMAGE",
            help="What clusters update from; may be repeated. A component finds out by itself, unless this is `none`.",
        ),
    ] = None,
    since: Annotated[
        Text, typer.Option(metavar="REF|DIR|IMAGE", help="Report only findings that are new since this.")
    ] = None,
    cluster: flags.Cluster = None,
    overrides: flags.Overrides = None,
    install_config: flags.InstallConfig = None,
    index: flags.Index = None,
    only_component: flags.OnlyComponent = None,
    select: Annotated[
        Texts,
        typer.Option(
            metavar="A,B", help="Rules, families, default, openshift-ci or all.", autocompletion=flags.rule_names
        ),
    ] = None,
    ignore: Annotated[
        Texts,
        typer.Option(
            metavar="A,B", help="Rules, families or RULE[CODE] to leave out.", autocompletion=flags.rule_names
        ),
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning", "note", "blocking", "never"] | None,
        typer.Option(
            help="The lowest level that fails; by default, error. blocking is what stops installs or updates."
        ),
    ] = None,
    config: flags.Config = None,
    format: Annotated[
        Literal["text", "json", "sarif", "junit", "github", "html", "markdown"], typer.Option(help="What to print.")
    ] = "text",
    group_by: Annotated[Literal["file", "component"], typer.Option(help="How the text is arranged.")] = "file",
    hide_old: Annotated[
        bool, typer.Option("--hide-old", help="In text, only count the findings that HEAD has too, unless they fail.")
    ] = False,
    output: Annotated[
        list[str] | None, typer.Option(metavar="FORMAT=FILE", help="Also write a report; may be repeated.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the safe fixes.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="Also apply those that change what clusters get.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print the fixes as a patch, and change nothing.")] = False,
    baseline: Annotated[
        Text, typer.Option(metavar="FILE", help="Report only findings that are not in this file.")
    ] = None,
    write_baseline: Annotated[
        Text, typer.Option(metavar="FILE", help="Accept the current findings into this file.")
    ] = None,
    registry_config: flags.RegistryConfig = None,
    insecure: flags.Insecure = False,
    idms_file: flags.IdmsFile = None,
    icsp_file: flags.IcspFile = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Find the faults in a payload or a component.

    The exit code is 0 if nothing is at or above --fail-on, 1 if something is, and 2 if linting could not be done.

    \b
    Examples:
      payload-lint --since origin/main
      payload-lint manifests/ --previous old-manifests/
      payload-lint manifests/ --overrides clusterversion.yaml
      payload-lint --previous origin/release-4.21 --diff --unsafe-fixes
      payload-lint --output sarif=lint.sarif --output html=lint.html
    """
    options = Options(
        paths=tuple(paths or ()),
        operands=tuple(operands or ()),
        config=config,
        release=release,
        component=component,
        payload=payload,
        index_file=index,
        previous=tuple(previous) if previous else None,
        since=since,
        cluster=cluster,
        overrides=overrides,
        install_config=install_config,
        baseline=baseline,
        only_component=items(only_component) or (),
        select=items(select),
        ignore=items(ignore) or (),
        fail_on=fail_on,
        registry=RegistryAccess(registry_config, insecure, idms_file, icsp_file),
        use_cache=not no_cache,
    )
    delivery = checking.Delivery(
        format=format,
        outputs=tuple(map(checking.format_and_file, output or ())),
        fix=fix,
        unsafe_fixes=unsafe_fixes,
        diff=diff,
        write_baseline=write_baseline,
        group_by=group_by,
        hide_old=hide_old,
    )
    raise typer.Exit(checking.check(options, delivery))


@app.command(cls=flags.EachOnce)
def diff(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="A git ref, a directory or a release image. REF... is the merge base.")
    ],
    new: Annotated[Text, typer.Argument(metavar="NEW", help="The same. By default, your work tree.")] = None,
    format: Annotated[Literal["text", "json", "markdown"], typer.Option(help="What to print.")] = "text",
    operands: flags.Operands = None,
    cluster: flags.Cluster = None,
    only_component: flags.OnlyComponent = None,
    release: flags.Release = None,
    payload: flags.Payload = None,
    component: flags.Component = None,
    config: flags.Config = None,
    registry_config: flags.RegistryConfig = None,
    insecure: flags.Insecure = False,
    idms_file: flags.IdmsFile = None,
    icsp_file: flags.IcspFile = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Show what a change does, and to which clusters.

    \b
    Examples:
      payload-lint diff origin/main... --format markdown
      payload-lint diff old-payload/ payload/ --only-component lamp-operator
    """
    from payload_lint.commands.diff import render, sides

    only = items(only_component) or ()
    options = Options(
        operands=tuple(operands or ()),
        config=config,
        release=release,
        component=component,
        payload=payload,
        only_component=only,
        cluster=cluster,
        registry=RegistryAccess(registry_config, insecure, idms_file, icsp_file),
    )
    settings = Config(options)
    tree = open_tree(settings, more=[old, new or ""], announce=say)
    with progress_line() as progress:
        result = sides.diff(old, new, settings, tree, progress)
    notify(result.notices)
    if format == "json":
        emit(render.as_json(result))
    else:
        emit((render.as_text if format == "text" else render.as_markdown)(result, in_full=bool(only)))


@app.command(cls=flags.EachOnce)
def plan(
    paths: flags.Paths = None,
    profile: flags.Profile = None,
    feature_set: flags.FeatureSet = None,
    feature_gates: flags.Gates = None,
    capabilities: flags.Capabilities = None,
    overrides: flags.Overrides = None,
    install_config: flags.InstallConfig = None,
    cluster: flags.Cluster = None,
    mode: Annotated[Literal["install", "update"], typer.Option(help="An install ignores run levels.")] = "update",
    format: Annotated[Literal["text", "json", "dot"], typer.Option(help="What to print.")] = "text",
    release: flags.Release = None,
    component: flags.Component = None,
    config: flags.Config = None,
    registry_config: flags.RegistryConfig = None,
    insecure: flags.Insecure = False,
    idms_file: flags.IdmsFile = None,
    icsp_file: flags.IcspFile = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Show what the CVO applies on one cluster, and in what order.

    \b
    Examples:
      payload-lint plan manifests/ --capabilities "" --mode install
      payload-lint plan manifests/ --format dot | dot -Tsvg > plan.svg
    """
    from payload_lint.commands.plan.model import make_plan
    from payload_lint.commands.plan.render import as_dot, as_json, as_text

    options = Options(
        paths=tuple(paths or ()),
        config=config,
        release=release,
        component=component,
        cluster=cluster,
        overrides=overrides,
        install_config=install_config,
        registry=RegistryAccess(registry_config, insecure, idms_file, icsp_file),
    )
    target = _load(options)
    model = target.overridden or target.payload
    cluster_flags = ClusterFlags(profile, feature_set, items(feature_gates), items(capabilities))
    render = {"text": as_text, "json": as_json, "dot": as_dot}[format]
    emit(render(make_plan(model, from_flags(cluster_flags, model.solver), mode)))
    raise typer.Exit(bool(model.broken_files))


@app.command(cls=flags.EachOnce)
def why(
    name: Annotated[
        Text,
        typer.Argument(
            metavar="KIND/NAME",
            help="Or KIND/NAMESPACE/NAME, capability/NAME, gate/NAME, a file, or a message of the CVO. "
            "With --cluster, leave it out to start from what the cluster reports.",
        ),
    ] = None,
    paths: flags.Paths = None,
    operands: flags.Operands = None,
    profile: flags.Profile = None,
    feature_set: flags.FeatureSet = None,
    feature_gates: flags.Gates = None,
    capabilities: flags.Capabilities = None,
    overrides: flags.Overrides = None,
    install_config: flags.InstallConfig = None,
    cluster: flags.Cluster = None,
    release: flags.Release = None,
    payload: flags.Payload = None,
    component: flags.Component = None,
    index: flags.Index = None,
    config: flags.Config = None,
    registry_config: flags.RegistryConfig = None,
    insecure: flags.Insecure = False,
    idms_file: flags.IdmsFile = None,
    icsp_file: flags.IcspFile = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Say which clusters get an object, and why.

    It also lists what the object needs and what needs it. Given a cluster, by flags or --install-config, it names
    the annotation or override that keeps the object out. For a ClusterOperator, it follows the chain to a running
    operator, and shows which link fails.

    \b
    Examples:
      payload-lint why Namespace/openshift-marketplace manifests/
      payload-lint why co/machine-api manifests/
      payload-lint why capability/Console manifests/
      payload-lint why manifests/ --cluster must-gather/
      payload-lint why 'Cluster operator dns is not available' manifests/
      payload-lint why deploy/console-operator manifests/ --install-config install-config.yaml
    """
    from payload_lint.commands.why.render import answer

    if cluster and name and not paths and (os.path.isdir(name) or is_pull_spec(name)):
        paths = [name]
        name = None
    options = Options(
        paths=tuple(paths or ()),
        operands=tuple(operands or ()),
        config=config,
        release=release,
        component=component,
        payload=payload,
        index_file=index,
        cluster=cluster,
        overrides=overrides,
        install_config=install_config,
        registry=RegistryAccess(registry_config, insecure, idms_file, icsp_file),
    )
    target = _load(options)
    model = target.overridden or target.payload
    cluster_flags = ClusterFlags(profile, feature_set, items(feature_gates), items(capabilities))
    one_cluster = None
    if cluster_flags != ClusterFlags() or model.solver.only or model.cvo.overrides is not None:
        one_cluster = from_flags(cluster_flags, model.solver)
    emit(answer(model, name, one_cluster, target.cluster))


@app.command(cls=flags.EachOnce)
def explain(
    rule: Annotated[
        Text, typer.Argument(help="A rule, a family, or a code as it is printed.", autocompletion=flags.rule_names)
    ] = None,
    config: flags.Config = None,
) -> None:
    """Print a rule's documentation, or the table of all rules.

    \b
    Example:
      payload-lint explain missing-capability
    """
    from payload_lint.commands.explain import page, table

    printed = re.fullmatch(r"(?:error|warning|note)\[(.+)\]:?", rule or "")
    asked = printed[1] if printed else rule or "all"
    rules = all_rules()
    if asked.partition("[")[0] not in rules:
        rules = rules_with_checks(Config(Options(config=config)))
    name, _ = split_code(asked, rules, "explain")
    names = expand([name], rules, "explain")
    emit(page(rules[name]) if name in rules else table(one for one in rules.values() if one.name in names))


@app.command(cls=flags.EachOnce)
def init(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="What ships, if no Dockerfile says.")
    ] = None,
    dockerfile: Annotated[Text, typer.Option(metavar="FILE", help="The Dockerfile of the operator's image.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
) -> None:
    """Write .payload-lint.yaml, from what the Dockerfile ships.

    \b
    Example:
      payload-lint init --dockerfile Dockerfile.ocp
    """
    from payload_lint.commands.init import propose_config

    if os.path.lexists(FILE_NAME) and not force:
        raise LintError(f"{FILE_NAME} already exists; --force replaces it")
    text, notices = propose_config(tuple(paths or ()), dockerfile)
    write_file(FILE_NAME, text.encode(errors="backslashreplace"))
    notify(notices)
    say(f"Wrote {FILE_NAME}. Now run: payload-lint")


@app.command(cls=flags.EachOnce)
def index(
    directory: Annotated[str, typer.Argument(metavar="DIR", help="An image root or an extracted payload.")],
    output: Annotated[
        Text,
        typer.Option("--output", "-o", metavar="FILE", help="Gzipped if it ends in .gz. By default, standard output."),
    ] = None,
    openapi: Annotated[
        Text,
        typer.Option(
            "--openapi", metavar="FILE", help="What `oc get --raw /openapi/v2` prints, for new kinds and fields."
        ),
    ] = None,
    release: flags.Release = None,
    registry_config: flags.RegistryConfig = None,
    insecure: flags.Insecure = False,
    idms_file: flags.IdmsFile = None,
    icsp_file: flags.IcspFile = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Write the release index of a payload, for use with --index.

    \b
    Example:
      payload-lint index manifests/ --output index.json.gz
    """
    from payload_lint.model.index.indexing import build_date, build_index
    from payload_lint.release.openapi import read_openapi

    options = Options(
        paths=(directory,),
        config=os.devnull,
        release=release,
        registry=RegistryAccess(registry_config, insecure, idms_file, icsp_file),
    )
    target = _load(options)
    refuse_inputs([output] if output is not None else [], target, Config(options), openapi)
    if target.component or target.payload.broken_files:
        raise LintError(
            f"{directory}: an index needs a whole payload that loads (with release-metadata, or an image root)"
        )
    unknown = [one for one in target.payload.manifests if "unknown-name" in one.inclusion.faults.values()]
    if unknown:
        what = f"{counted(len(unknown), 'manifest')} with an unknown capability or feature set"
        notify([f"the index leaves out {what}, such as {unknown[0]}; `check` lists them"])
    kubernetes = read_openapi(openapi) if openapi is not None else None
    content = build_index(target.payload, build_date(target.payload) or datetime.date.today().isoformat(), kubernetes)
    if output is None:
        emit(index_bytes(content, zipped=False))
    else:
        write_file(output, index_bytes(content, zipped=output.endswith(".gz")))


@app.command(cls=flags.EachOnce)
def server(
    no_cache: flags.NoCache = False,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # many editors pass it
) -> None:
    """Run the language server, on standard input and output."""
    try:
        from payload_lint.commands.server.protocol import serve
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pygls", "lsprotocol"):
            raise
        raise LintError("the language server needs pygls; install it with: pip install 'pygls>=2'") from None
    serve()


def _load(options: Options) -> LintTarget:
    config = Config(options)
    tree = open_tree(config, announce=say)
    with progress_line() as progress:
        target = load_target(config, tree, progress)
    if target.inputs.has_only_bundles:
        raise LintError(f"{target.inputs.root}: OLM installs a bundle, and this command is about what the CVO applies")
    notify(
        target.notices
        + [f"{file.path} does not load in full; `check` says why" for file in target.payload.broken_files]
    )
    return target
