"""What botocore would work out again for each desk, and what is the same for all of them."""

from functools import cache

import botocore.session


def share_aws_models():
    """Each botocore session would read the description of S3 and of every AWS endpoint from disk."""
    botocore.session.create_loader = cache(botocore.session.create_loader)
