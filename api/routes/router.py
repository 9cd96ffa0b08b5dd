"""What all routes share, and the two kinds that every subject has beside FastAPI's own: a report and an export."""

from collections.abc import Awaitable, Callable
from functools import cache, wraps
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter, Depends
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field, create_model

from api.downloads import MEDIA_TYPES
from api.errors import ErrorBody
from api.heavy import HEAVY
from domain.closes.reports.basis import Basis, basis_of
from domain.closes.reports.period import Period

Route = TypeVar("Route", bound=Callable[..., Awaitable[Any]])


# The guard checks the token. This only declares the scheme in the OpenAPI document.
_BEARER = Depends(HTTPBearer(auto_error=False))


class Router(APIRouter):
    """Its routes are complete, so the application takes them as they are."""

    def __init__(self, *, tags: list[str], prefix: str = "") -> None:
        super().__init__(
            prefix=prefix,
            tags=[*tags],
            dependencies=[_BEARER],
            # The OpenAPI document repeats it for the other errors. FastAPI would build a validator for each.
            responses={422: {"model": ErrorBody}},
            generate_unique_id_function=lambda route: route.name,
        )

    def report(self, path: str, *, is_heavy: bool = True) -> Callable[[Route], Route]:
        """For a route that takes `period` and returns a model. Its answer also says whose figures those are."""

        def declare(route: Route) -> Route:
            @wraps(route)
            async def answer(period: Period, **asked: object) -> dict[str, Any]:
                return {**dict(await route(period=period, **asked)), "basis": await basis_of(period)}

            model = _with_basis(get_type_hints(route)["return"])
            self.add_api_route(path, answer, response_model=model, dependencies=[HEAVY] if is_heavy else [])
            return route

        return declare

    def export(self, path: str) -> Callable[[Route], Route]:
        """For a route that returns a `Download`'s response."""
        content: dict[str, Any] = {kind: {} for kind in MEDIA_TYPES.values()}
        return self.get(
            path,
            response_class=StreamingResponse,
            responses={200: {"content": content}},
            dependencies=[HEAVY],
        )


@cache
def _with_basis(model: type[BaseModel]) -> type[BaseModel]:
    about = "Which version these figures are, or that they are today's. Null if the period is not signed."
    name = model.__name__.replace("[", "Of").replace("]", "")
    return create_model(
        f"{name}WithBasis", __base__=model, basis=(Basis | None, Field(None, description=about))
    )
