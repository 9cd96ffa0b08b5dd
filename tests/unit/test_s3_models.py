import aiobotocore.session
import pytest
from botocore.loaders import Loader

from infra.s3_models import lean_session


@pytest.mark.parametrize("region", ["us-east-1", "eu-central-1", "cn-north-1", "ru-central1"])
async def test_s3_and_the_credential_services_are_where_botocore_itself_finds_them(monkeypatch, region):
    async def addresses(session):
        found, keys = [], {"aws_access_key_id": "key", "aws_secret_access_key": "secret"}
        for service in ("s3", "sts", "sso", "sso-oidc"):
            async with session.create_client(service, region, **keys) as client:
                found.append((client.meta.endpoint_url, client.meta.region_name))
                if service == "s3":
                    url = await client.generate_presigned_url("get_object", {"Bucket": "books", "Key": "a/б"})
                    found.append(url.partition("?")[0])
        return found

    # The other tests share one loader.
    monkeypatch.setattr("botocore.session.create_loader", lambda _path: Loader())

    assert await addresses(lean_session()) == await addresses(aiobotocore.session.get_session())
