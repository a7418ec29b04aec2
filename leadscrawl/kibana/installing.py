"""Import the saved objects through Kibana's API."""

from typing import Any

import urllib3
from urllib3.exceptions import HTTPError, SSLError

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import InputError, LeadscrawlError
from leadscrawl.kibana.objects import ndjson
from leadscrawl.store.search.address import (
    CREDENTIALS_MEND,
    address_of,
    index_prefix,
    tls_trouble,
    trusting,
)

TIMEOUT_SECONDS = 120
_URL_MEND = "Give Kibana's own URL, such as http://localhost:5601, with /s/NAME for a space."


def install(url: str, settings: StoreSettings) -> dict[str, str]:
    """Replaces what an earlier install left. Returns each dashboard's link, by its title."""
    # People copy the URL from the browser, with the page that they are on.
    if settings.url.lower().startswith("opensearch+"):
        raise InputError(
            "The store is in OpenSearch, which Kibana cannot show. Copy it to Elasticsearch with "
            "'leadscrawl copy', and name that with --store; or use 'leadscrawl serve'."
        )
    address = address_of(url.partition("/app/")[0], settings)
    kibana = f"Kibana at {address.url}"
    upload = ("leadscrawl.ndjson", ndjson(index_prefix(settings)), "application/ndjson")
    try:
        with urllib3.PoolManager(ssl_context=trusting(address.ca_certs)) as pool:
            response = pool.request(
                "POST",
                f"{address.url}/api/saved_objects/_import?overwrite=true",
                fields={"file": upload},
                headers=address.headers | {"kbn-xsrf": "true"},
                timeout=TIMEOUT_SECONDS,
                retries=False,  # nor redirects, which would take the credentials elsewhere
            )
    except SSLError as error:
        raise LeadscrawlError(f"{kibana} {tls_trouble(error)}") from None
    except HTTPError:
        raise LeadscrawlError(f"{kibana} does not answer. Check that it runs.") from None
    answer = _json(response)
    if response.status != 200 or not answer.get("success"):
        raise LeadscrawlError(f"{kibana} {_failure(response.status, answer)}")
    # In a second space, Kibana gives the objects new ids.
    return {
        each["meta"]["title"]: (
            f"{address.url}/app/dashboards#/view/{each.get('destinationId', each['id'])}"
        )
        for each in answer.get("successResults", ())
        if each["type"] == "dashboard"
    }


def _json(response: urllib3.BaseHTTPResponse) -> dict[str, Any]:
    try:
        answer = response.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _failure(status: int, answer: dict[str, Any]) -> str:
    if status in (401, 403):
        return (
            f"refuses these credentials (status {status}). {CREDENTIALS_MEND}, "
            "for a user who may manage saved objects."
        )
    if errors := answer.get("errors"):
        refused = ", ".join(f"{error['id']} ({error['error']['type']})" for error in errors)
        return f"did not import {refused}. Delete them under Saved Objects, and install again."
    if status == 422:
        return f"is too old for the dashboards: {answer.get('message')} Use 8.15 or newer."
    if status == 503:
        return "is not ready yet. Try again in a minute."
    message = f": {answer['message']}" if "message" in answer else ""
    return f"answered with status {status}{message}, and imported nothing. {_URL_MEND}"
