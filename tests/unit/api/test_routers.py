from api.routes import ROUTERS
from api.routes.router import Router


def test_every_subject_has_the_router_that_declares_the_token_and_the_errors():
    assert {type(router) for router in ROUTERS} == {Router}
