"""Half of botocore's time for a small object goes on work that is the same for every request, or that nobody reads.

Some of the cures use private names, so aioboto3 is pinned to a major version.
"""

from io import BytesIO
from typing import Any

# S3's endpoint rules declare this parameter and never look at it. With it, no two requests share a cached endpoint.
UNUSED_BY_THE_RULES = "Key"
_SMALL_BYTES = 1 << 20
# S3, and the services that renew credentials. The addresses of all the others take 7 MB.
_SERVICES = ("s3", "sts", "portal.sso", "oidc", "signin")


def trim_overhead(client: Any) -> None:
    resolver = client._ruleset_resolver
    declared = resolver._param_definitions
    resolver._param_definitions = {name: declared[name] for name in declared.keys() - {UNUSED_BY_THE_RULES}}
    user_agent = client._user_agent_creator.to_string()
    client._user_agent_creator.to_string = lambda: user_agent
    for partition in client._loader.load_data("endpoints")["partitions"]:
        known = partition["services"]
        partition["services"] = {name: known[name] for name in known if name.startswith(_SERVICES)}
    client.meta.events.register_last("before-call.s3", _send_small_body_at_once)
    client.meta.events.register("before-parse.s3.GetObject", _leave_date_unread)


def _send_small_body_at_once(params: dict[str, Any], **_: object) -> None:
    """Asking the server for leave to send it costs a round trip, and reading it from a stream a thread."""
    if isinstance(body := params["body"], BytesIO) and len(body.getvalue()) <= _SMALL_BYTES:
        params["body"] = body.read()
        params["headers"].pop("Expect", None)


def _leave_date_unread(response_dict: dict[str, Any], **_: object) -> None:
    response_dict["headers"].pop("last-modified", None)
