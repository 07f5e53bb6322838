"""Decides where a webhook may be sent: to public addresses, and to networks the operator names."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx2
from django.conf import settings

_NAT64 = IPv6Network("64:ff9b::/96")


class AddressError(Exception):
    """Nothing is sent to this address. The message says why."""


def resolve(address: str) -> list[str]:
    """The IP addresses to connect to. Connect to these, since a name can change its answer."""
    url = _parse(address)
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise AddressError(f"The name {url.host} cannot be found.") from error
    hosts = list(dict.fromkeys(str(each[4][0]) for each in found))
    for host in map(_destination, hosts):
        if any(host in network for network in settings.ASSAY_WEBHOOK_NETWORKS):
            continue
        if not host.is_global or host.is_multicast or host.is_reserved:
            raise AddressError(
                f"{url.host} leads to the private address {host}. An operator can allow that in "
                "ASSAY_WEBHOOK_NETWORKS."
            )
        if url.scheme != "https":
            raise AddressError("An address on the internet must begin with https://.")
    return hosts


def _parse(address: str) -> httpx2.URL:
    try:
        url = httpx2.URL(address)
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16
    except (httpx2.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        raise AddressError("Give an address such as https://example.org/assay.")
    if url.userinfo:
        raise AddressError("Leave the name and password out. The signature proves who is sending.")
    return url


def _destination(host: str) -> IPv4Address | IPv6Address:
    """An IPv6 address may only be the wrapping of an IPv4 one."""
    address = ip_address(host)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
