"""The options of a database URL that libpq knows and asyncpg does not.

asyncpg sends any option that it does not know to the server as a run-time parameter, and the server then
refuses the connection. Each of these is applied here, dropped where that changes nothing, or refused by name.
"""

import socket
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from infra.settings import BadSetting

# By name, since not every system has each. libpq too ignores the ones that are missing.
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}
# Each with the values that ask for nothing but what asyncpg does anyway.
_UNSUPPORTED: dict[str, tuple[str, ...]] = {
    "channel_binding": ("disable", "prefer"),
    "gssdelegation": ("0",),
    "gssencmode": ("disable", "prefer"),
    "hostaddr": (),
    "load_balance_hosts": ("disable",),
    "require_auth": (),
    "requirepeer": (),
    "sslcertmode": ("allow",),
    "sslcompression": ("0",),
    "sslcrldir": (),
    "sslsni": ("1",),
}
_INSTEAD_OF_BINDING = ", and prove the server by sslmode=verify-full with sslrootcert=system or a file"
_TLS_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")


@dataclass(frozen=True, repr=False)
class DatabaseUrl:
    dsn: str
    """What asyncpg can read by itself."""
    connect_seconds: int | None
    socket_options: list[tuple[int, int, int]]
    """The arguments of `setsockopt`, for a TCP connection."""


def parse_url(url: str) -> DatabaseUrl:
    """Raises BadSetting, naming the option."""
    address, _, query = url.partition("?")
    try:
        options = dict(parse_qsl(query, strict_parsing=True))
    except ValueError:
        raise _bad("write its options as ?name=value&name=value") from None
    options.pop("fallback_application_name", None)
    for name, harmless in _UNSUPPORTED.items():
        if (value := options.pop(name, None)) not in (None, *harmless):
            instead = _INSTEAD_OF_BINDING if name == "channel_binding" else ""
            raise _bad(f"the driver does not support {name}={value}. Remove it{instead}")
    if options.get("sslrootcert") == "system":
        options |= _system_authorities(options.get("sslmode"))
    if options.get("sslmode", "").startswith(("require", "verify")):
        for name in _TLS_FILES:
            if name in options and not Path(options[name]).is_file():
                raise _bad(f"{name}={options[name]}: there is no such file")
    # To libpq, zero or less means no limit. Here the setting's limit then holds, since no wait may be endless.
    connect_seconds = max(_take_number(options, "connect_timeout", 0), 0) or None
    socket_options = _take_socket_options(options)
    return DatabaseUrl(f"{address}?{urlencode(options)}".removesuffix("?"), connect_seconds, socket_options)


def _system_authorities(sslmode: str | None) -> dict[str, str]:
    # Anyone can get a certificate from a public authority, so only a check of the host's name proves anything.
    if sslmode not in (None, "verify-full"):
        raise _bad(f"sslrootcert=system needs sslmode=verify-full, not {sslmode}")
    if not (authorities := ssl.get_default_verify_paths().cafile):
        raise _bad("sslrootcert=system: this system has no file of authorities. Name one in SSL_CERT_FILE")
    return {"sslmode": "verify-full", "sslrootcert": authorities}


def _take_socket_options(options: dict[str, str]) -> list[tuple[int, int, int]]:
    chosen = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, int(_take_number(options, "keepalives", 1) != 0))]
    for name, constant in _TCP_OPTIONS.items():
        if (value := _take_number(options, name, 0)) > 0 and hasattr(socket, constant):
            chosen.append((socket.IPPROTO_TCP, getattr(socket, constant), value))
            try:
                with socket.socket() as trial:
                    trial.setsockopt(*chosen[-1])
            except (OSError, TypeError):
                raise _bad(f"{name}={value} is more than this system allows") from None
    return chosen


def _take_number(options: dict[str, str], name: str, default: int) -> int:
    try:
        return int(options.pop(name, default))
    except ValueError:
        raise _bad(f"{name} must be a whole number") from None


def _bad(problem: str) -> BadSetting:
    return BadSetting("database_url", problem)
