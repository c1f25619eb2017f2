"""The socket: on this machine only, until the GM opens it to the local network."""

import socket
from ipaddress import ip_address
from typing import Any

import ifaddr
import uvicorn

from affray.errors import BadInput

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8642


def bind(port: int | None, remembered: int | None) -> socket.socket:
    """A port that is asked for is that one or none. Otherwise any will do, if the usual one is taken."""
    for candidate in [port] if port is not None else [remembered or USUAL_PORT, 0]:
        try:
            return socket.create_server((LOOPBACK, candidate))
        except OSError as error:
            cause = error.strerror
    raise BadInput(f"cannot use port {port}: {cause}. Choose another with --port")


def local_addresses() -> list[str]:
    """Where a phone might reach this machine, likeliest first."""
    found = [
        ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    return sorted(
        usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10."))
    )


class Listener:
    def __init__(self, app: Any, bound: socket.socket) -> None:
        self.socket, self.port, self.is_shared = bound, int(bound.getsockname()[1]), False
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_level="warning",
            ws="wsproto",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        config.load()
        self.server = uvicorn.Server(config)

    async def share(self, on: bool) -> None:
        """The port stays the same, and so do connections from this machine."""
        for listening in self.server.servers:
            listening.close()
        try:
            bound = socket.create_server((EVERYWHERE if on else LOOPBACK, self.port))
        except OSError as error:
            if on:
                await self.share(False)
            raise BadInput(f"cannot use port {self.port}: {error.strerror}") from None
        await self.server.startup([bound])
        self.is_shared = on
        for connection in [] if on else list(self.server.server_state.connections):
            if connection.transport.get_extra_info("sockname")[0] != LOOPBACK:
                connection.transport.close()
