"""What FastAPI and botocore would work out again for each desk, and what is the same for all of them."""

from functools import cache

import botocore.session

from api.routes import ROUTERS

_prepared_routes = {}


def with_shared_routes(app):
    """FastAPI builds each route's validators at an app's first request. The routes hold no state of the app's."""
    for position, route in enumerate(app.router.routes):
        router = getattr(route, "original_router", None)
        if any(router is each for each in ROUTERS):
            app.router.routes[position] = _prepared_routes.setdefault(id(router), route)
    return app


def share_aws_models():
    """Each botocore session would read the description of S3 and of every AWS endpoint from disk."""
    botocore.session.create_loader = cache(botocore.session.create_loader)
