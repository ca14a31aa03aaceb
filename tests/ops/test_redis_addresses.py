"""Redis over TLS and over a socket, where redis-py and Celery have defaults of their own."""

import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from redis import Redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from apps.core.redis import RedisUnavailable
from apps.core.redis.cluster import Cluster
from apps.ops.launcher.folder import DataFolder
from apps.ops.launcher.ports import LOOPBACK, free_port
from apps.ops.launcher.processes import Process
from apps.ops.launcher.programs import find_redis
from apps.ops.launcher.stores import running
from config.options import read_options
from tests.cluster.nodes import wait_for
from tests.ops.helpers import python
from tests.servers import require
from tests.servers.certificates import certify

SEND_A_TASK = """
from apps.core.celery import app
app.conf.broker_transport_options["max_retries"] = 0
app.send_task("hello", retry=False)
"""


@pytest.fixture
def start(settings):
    """Starts a Redis that speaks only TLS, apart from its socket."""
    require("openssl")
    settings.REDIS_TIMEOUT = 5
    folder = DataFolder(Path(tempfile.mkdtemp(dir=settings.ROOST_DATA_DIR.parent)))
    (certificate, key), socket, port = certify(folder.path), folder.path / "socket", free_port()

    def start(*more):
        command = [
            *(find_redis(), "--bind", LOOPBACK, "--port", "0", "--unixsocket", socket),
            *("--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key),
            *("--tls-ca-cert-file", certificate, "--tls-auth-clients", "no"),
            *("--requirepass", "sesame", "--save", "", *more),
        ]
        env = {"PATH": os.defpath}
        Process(folder, "tls").start(command, env, cwd=folder.path, stdout=subprocess.DEVNULL)
        client = Redis(unix_socket_path=str(socket), password="sesame")
        wait_for("Redis", client.ping)
        address, trusting = f":sesame@{LOOPBACK}:{port}", f"?ssl_ca_certs={certificate}"
        return SimpleNamespace(client=client, socket=socket, address=address, trusting=trusting)

    with running(folder, []):
        yield start


def test_the_broker_checks_the_certificate(start):
    server = start()
    url = f"rediss://{server.address}/0"
    assert "CERTIFICATE_VERIFY_FAILED" in python(SEND_A_TASK, REDIS_URL=url).stderr
    assert python(SEND_A_TASK, REDIS_URL=url + server.trusting).stderr == ""
    assert server.client.llen("roost:fast") == 1


def test_the_broker_can_be_a_socket(start):
    url = f"unix://:sesame@{start().socket}?db=2"
    assert python(SEND_A_TASK, REDIS_URL=url).stderr == ""
    assert Redis.from_url(url).llen("roost:fast") == 1


def test_a_cluster_over_tls(start, caplog):
    bus = ("--cluster-port", str(free_port()), "--tls-cluster", "yes")
    server = start("--cluster-enabled", "yes", *bus)
    server.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, REDIS_CLUSTER_HASH_SLOTS - 1)
    wait_for("the cluster", lambda: server.client.set("key", "value"))
    url = f"rediss+cluster://{server.address}"

    def read(url):
        cluster = Cluster(read_options({"TIMELINE_REDIS_URL": url}).timeline_redis_url)
        with closing(cluster.layout):
            return cluster.command("GET", b"key")

    assert read(url + server.trusting) == b"value"
    with pytest.raises(RedisUnavailable):
        read(url)
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.text
