"""Keeps Python on this machine, and quick to start.

conftest.py puts it into every process that the tests start.
"""

import gc
import sys

gc.set_threshold(100_000)  # As the ppilib command does.
# jsonschema would spend most of a second on a parser of web addresses, which nothing here checks.
sys.modules["rfc3987_syntax"] = None

LOCAL = (None, "", "localhost", "127.0.0.1", "::1", "0.0.0.0", "::")


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in LOCAL:
        raise OSError(f"Tests stay on this machine, but {host} was asked for.")


sys.addaudithook(refuse_other_hosts)
