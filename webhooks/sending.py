"""One signed attempt at one delivery."""

from dataclasses import dataclass
from http import HTTPStatus

import httpx2
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from accounts.encryption import decrypt
from accounts.errors import UnreadableSecret
from webhooks import addresses
from webhooks.models import Delivery

_TIMEOUT = httpx2.Timeout(15, connect=5)  # The specification gives a receiver 15 seconds or more.


@dataclass(frozen=True)
class Result:
    message: str
    status: int | None = None  # None if there was no answer.

    @property
    def accepted(self) -> bool:
        return self.status is not None and httpx2.codes.is_success(self.status)

    @property
    def gone(self) -> bool:
        return self.status == HTTPStatus.GONE


def send(delivery: Delivery) -> Result:
    try:
        status = _post(delivery.webhook.url, _headers(delivery), delivery.body.encode())
    except (addresses.AddressError, UnreadableSecret) as error:
        return Result(str(error))
    except httpx2.TimeoutException:
        return Result("The receiver did not answer in time.")
    except httpx2.ConnectError as error:
        return Result(f"The receiver cannot be reached: {error}")
    except httpx2.HTTPError as error:  # Its text could quote what the receiver sent.
        return Result(f"The receiver gave no proper answer ({type(error).__name__}).")
    advice = " Redirects are not followed: give the final address." if 300 <= status < 400 else ""
    return Result(f"The receiver answered {status}.{advice}", status)


def _headers(delivery: Delivery) -> dict[str, str]:
    signer, now = Signer(decrypt(delivery.webhook.encrypted_secret)), timezone.now()
    message_id = f"msg_{delivery.pk.hex}"
    return {
        "Content-Type": "application/json",
        "User-Agent": "Assay",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer.sign(message_id, now, delivery.body),
    }


def _post(address: str, headers: dict[str, str], body: bytes) -> int:
    *first_hosts, last_host = addresses.resolve(address)
    url = httpx2.URL(address)

    def post_to(host: str) -> int:
        """With no proxy, which would look the name up again. The answer's body is never read."""
        with (
            httpx2.Client(timeout=_TIMEOUT, follow_redirects=False, trust_env=False) as client,
            client.stream(
                "POST",
                url.copy_with(host=host),
                content=body,
                headers=headers | {"Host": url.netloc.decode()},
                extensions={"sni_hostname": url.raw_host.decode()},
            ) as answer,
        ):
            return answer.status_code

    for host in first_hosts:
        try:
            return post_to(host)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            continue
    return post_to(last_host)
