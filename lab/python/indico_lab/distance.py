"""Makes Indico seem far away. Bandwidth stays that of loopback."""

import socket
import time
from weakref import WeakSet

from . import journal

# A file, because every worker must see it.
SETTING = journal.FOLDER / "round-trip"
# TCP and TLS 1.3 take one each.
HANDSHAKE_TRIPS = 2
_connected: WeakSet[socket.socket] = WeakSet()


def travel(connection: socket.socket) -> None:
    """Waits for one round trip, and on a new connection for its handshakes too."""
    if SETTING.exists():
        trips = 1 if connection in _connected else 1 + HANDSHAKE_TRIPS
        time.sleep(trips * int(SETTING.read_text()) / 1000)
    _connected.add(connection)
