"""Ways of spoiling a document, for seeded property tests."""

import copy

ODD_VALUES = [
    None, True, False, 0, -1, 7, 70000, 2**40, 1.5,
    "", " ", "true", "x", "Not A Name", "a,b+c", "-", "/", "*", "%", "{{", "²", "é\u202e\x1b[0m\n", "x" * 300,
    [], {}, [None], [[]], [{}], ["x"], [7], {"a": None}, {"a": {"b": [1]}}, {"name": "x"},
]  # fmt: skip


def paths(value, path=()):
    """The path of every key and item."""
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield (*path, step)
        yield from paths(child, (*path, step))


def parent_of(value, path):
    for step in path[:-1]:
        value = value[step]
    return value


def replaced(value, path, new):
    result = copy.deepcopy(value)
    parent_of(result, path)[path[-1]] = copy.deepcopy(new)
    return result


def mutate(value, rng, allowed=lambda path: True):
    """A copy with one value replaced, altered or repeated, or one key dropped or misspelt."""
    result = copy.deepcopy(value)
    path = rng.choice([path for path in paths(result) if allowed(path)])
    parent, step, choice = parent_of(result, path), path[-1], rng.random()
    if choice < 0.2:
        del parent[step]
    elif choice < 0.35 and isinstance(step, str):
        parent[rng.choice([step + "x", step.capitalize(), step[:-1] or "x"])] = parent.pop(step)
    elif choice < 0.4 and isinstance(step, int):
        parent.append(copy.deepcopy(parent[step]))
    elif choice < 0.65 and isinstance(parent[step], str):
        parent[step] = rng.choice([str.upper, str.lower, "{}_".format, "{}x".format])(parent[step])
    else:
        parent[step] = copy.deepcopy(rng.choice(ODD_VALUES))
    return result


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
TOWER = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [[[[*a{n - 1}]]]]\n" for n in range(1, 99))
EXCESSES = {
    "flow": ("a: " + "[" * 100_000, "deeper than 200"),
    "block": ("- " * 100_000 + "x", "deeper than 200"),
    "json": ('{"a":' * 100_000, "deeper than 200"),
    "shallow-json": ('{"a":' * 201 + "1" + "}" * 201, "deeper than 200"),
    "aliases": (LAUGHS, "aliases expand"),
    "alias-depth": (TOWER, "deeper than 200"),
    "long-alias": (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]\n", "aliases expand"),
}


def _in_context(**setting):
    return lambda spec, rng: _context(rng.choice(spec["containers"])).update(copy.deepcopy(setting))


def _in_pod_context(**setting):
    return lambda spec, rng: _context(spec).update(copy.deepcopy(setting))


def _in_pod(**setting):
    return lambda spec, rng: spec.update(copy.deepcopy(setting))


def _without(key):
    return lambda spec, rng: _context(rng.choice([spec, *spec["containers"]])).pop(key, None)


def _with_volume(**source):
    return lambda spec, rng: spec.update(
        volumes=[*spec.get("volumes", []), {"name": f"v{rng.randrange(10**9)}", **source}]
    )


def _context(holder):
    holder["securityContext"] = holder.get("securityContext") or {}
    return holder["securityContext"]


_EITHER = [
    *({"runAsUser": user} for user in (0, 1001, 70000)),
    *({"runAsNonRoot": value} for value in (True, False)),
    *(
        {key: {"type": kind}}
        for key in ("seccompProfile", "appArmorProfile")
        for kind in ("Unconfined", "RuntimeDefault")
    ),
    *({"seLinuxOptions": options} for options in ({"type": "spc_t"}, {"type": "container_engine_t"}, {"user": "u"})),
]
SECURITY_EDITS = [
    *(edit(**setting) for setting in _EITHER for edit in (_in_context, _in_pod_context)),
    *(
        _in_context(capabilities={"add": [name], "drop": ["ALL"]})
        for name in ("CHOWN", "NET_ADMIN", "NET_BIND_SERVICE")
    ),
    _in_context(privileged=True, allowPrivilegeEscalation=True),
    _in_context(allowPrivilegeEscalation=True),
    _in_context(procMount="Unmasked"),
    _in_pod_context(fsGroup=2000),
    _in_pod_context(supplementalGroups=[5]),
    *(_in_pod_context(sysctls=[{"name": name, "value": "1"}]) for name in ("net.ipv4.tcp_rmem", "net.core.somaxconn")),
    *(_in_pod(**{key: True}) for key in ("hostNetwork", "hostPID", "hostIPC")),
    _in_pod(hostUsers=False),
    *map(_without, ("seccompProfile", "runAsNonRoot", "capabilities", "allowPrivilegeEscalation", "runAsUser")),
    _with_volume(hostPath={"path": "/etc"}),
    _with_volume(nfs={"server": "a", "path": "/"}),
    _with_volume(),
    lambda spec, rng: spec["containers"][0].update(ports=[{"containerPort": 81, "hostPort": 81}]),
    lambda spec, rng: spec["containers"][0].update(livenessProbe={"tcpSocket": {"port": 81, "host": "localhost"}}),
]


def mutate_security(template, rng):
    """A copy of a pod template with up to three changes to what admission looks at."""
    result = copy.deepcopy(template)
    for edit in rng.sample(SECURITY_EDITS, rng.randint(1, 3)):
        edit(result["spec"], rng)
    return result
