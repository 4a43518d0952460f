"""The rule `container-conflict`."""

from helpers import IMAGE, deployment
from samples import WEB, by_rule


def with_variables(*pairs):
    return by_rule(
        "container-conflict", deployment(container={"env": [{"name": name, "value": value} for name, value in pairs]})
    )


def with_containers(*containers):
    named = [{"name": f"c{number}", "image": IMAGE, **one} for number, one in enumerate(containers)]
    return by_rule("container-conflict", deployment(pod={"containers": named}))


def test_a_variable_that_is_set_twice():
    assert with_variables(("A", "1"), ("A", "2")) == ["warning container-conflict[repeated-variable] lamp-operator"]
    assert with_variables(("A", "1"), ("A", "1")) == []
    assert with_variables(("A", "1"), ("A", "$(A):2")) == []


def test_a_variable_that_is_used_before_it_is_set():
    assert with_variables(("A", "$(B)"), ("B", "1")) == ["warning container-conflict[later-variable] lamp-operator"]
    assert with_variables(("B", "1"), ("A", "$(B) $(ELSEWHERE) $(A) $$(C)"), ("C", "1")) == []


def test_several_words_as_one():
    assert with_containers({"command": ["lamp start"]}) == [
        "warning container-conflict[unsplit-argument] lamp-operator"
    ]
    assert with_containers({"command": ["lamp"], "args": ["--v 2"]}) == [
        "warning container-conflict[unsplit-argument] lamp-operator"
    ]
    assert with_containers({"command": ["lamp"], "args": ["--motto=let there be"]}) == []
    assert with_containers({"args": ["--v 2"]}) == []
    assert with_containers({"command": ["sh"], "args": ["-c lamp"]}) == []


def test_two_containers_with_one_port():
    assert with_containers(WEB, WEB) == ["warning container-conflict[shared-port] lamp-operator"]
    assert with_containers(WEB, {"ports": [{"containerPort": 8443, "protocol": "UDP"}]}) == []


def test_a_proxy_that_forwards_to_the_wrong_port():
    proxy = {"args": ["--upstream=http://127.0.0.1:9191/"]}
    assert with_containers(proxy, {"args": ["--metrics=127.0.0.1:9192"]}) == [
        "warning container-conflict[upstream-port] lamp-operator"
    ]
    assert with_containers(proxy, {"args": ["--metrics=127.0.0.1:9191", "--debug=127.0.0.1:6060"]}) == []
    assert with_containers(proxy, {"args": ["--upstream=http://127.0.0.1:9192/"]}) == []


def test_probes_of_one_port():
    secure = {"livenessProbe": {"httpGet": {"port": 1, "scheme": "HTTPS"}}}
    assert with_containers(secure | {"readinessProbe": {"httpGet": {"port": 1}}}) == [
        "warning container-conflict[probe-scheme] lamp-operator"
    ]
    assert with_containers(secure | {"readinessProbe": {"httpGet": {"port": 2}}}) == []
    assert with_containers(secure | {"readinessProbe": secure["livenessProbe"]}) == []
