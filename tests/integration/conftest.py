import http.client
import json
import socket
import ssl
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import ExitStack

import pytest

from helpers import program


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def request_to(tmp_path):
    """Starts etcd and kube-apiserver on loopback, and gives a function that sends them a request."""
    etcd, apiserver, openssl = program("etcd"), program("kube-apiserver"), program("openssl")
    client, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    subprocess.run([openssl, "genrsa", "-out", "key.pem", "2048"], check=True, capture_output=True)
    (tmp_path / "tokens.csv").write_text("test-token,test,1,system:masters\n")
    commands = [
        [etcd, "--data-dir=etcd", f"--listen-client-urls={client}", f"--advertise-client-urls={client}",
         f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}"],
        [apiserver, f"--etcd-servers={client}", "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
         f"--secure-port={port}", "--endpoint-reconciler-type=none", "--cert-dir=certs", "--token-auth-file=tokens.csv",
         "--service-cluster-ip-range=10.0.0.0/24", "--service-account-issuer=https://issuer.invalid",
         "--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem", "--allow-privileged=true",
         "--disable-admission-plugins=ValidatingAdmissionWebhook,MutatingAdmissionWebhook,ServiceAccount,Priority",
         "--enable-aggregator-routing=true", "--authorization-mode=RBAC"],
    ]  # fmt: skip
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # it has just made its own certificate

    connections = defaultdict(lambda: http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60))

    def send(path, body=None, method=None):
        connection = connections[threading.get_ident()]
        headers = {"Authorization": "Bearer test-token", "Content-Type": "application/json"}
        try:
            connection.request(method or ("POST" if body else "GET"), path, body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        except OSError:
            connection.close()
            raise

    with ExitStack() as cleanup:
        log = cleanup.enter_context(open("servers.log", "wb"))
        for command in commands:
            cleanup.callback(cleanup.enter_context(subprocess.Popen(command, stdout=log, stderr=log)).kill)
        for _ in range(300):
            try:
                if send("/readyz")[0] == 200:
                    break
            except OSError:
                pass
            time.sleep(0.3)
        else:
            pytest.fail(f"the API server did not start: {(tmp_path / 'servers.log').read_text()[-2000:]}")
        send.port = port
        yield send
        for connection in connections.values():
            connection.close()
