"""One spelling for an IPv4 address. A listener on `::`, ours or a proxy's, gives it as `::ffff:192.0.2.1`."""

import socket

_MAPPED = bytes(10) + b"\xff\xff"


def unmapped(host: str) -> str:
    """Anything but an IPv4 address inside an IPv6 one is left as it is."""
    if ":" not in host:
        return host
    try:
        packed = socket.inet_pton(socket.AF_INET6, host)
    except (OSError, ValueError):
        return host
    return socket.inet_ntoa(packed[12:]) if packed.startswith(_MAPPED) else host


def unmapped_list(entries: str) -> str:
    """For `X-Forwarded-For`, whose entries may have ports, and for `--trusted-proxies` and its networks."""
    if "ffff:" not in entries.lower():
        return entries
    return ",".join(_unmapped_entry(entry.strip()) for entry in entries.split(","))


def _unmapped_entry(entry: str) -> str:
    address, slash, bits = entry.partition("/")
    host, _, port = address.removeprefix("[").partition("]")
    if (plain := unmapped(host)) == host:
        return entry
    if not slash:
        return plain + port
    return f"{plain}/{int(bits) - 96}" if bits in map(str, range(96, 129)) else entry
