"""Completes FastAPI's OpenAPI description with the bodies, which the routes read for themselves."""

from __future__ import annotations

from functools import cache
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

from ..formats.schema import problem_definitions
from .messages import CheckRequest, ExportRequest, GenerateRequest, ReadRequest, Refusal, SolveRequest

_REFERENCE = "#/components/schemas/{model}"
_REFUSALS = {
    408: "The body stalled.",
    413: "The body is too large.",
    422: "A bad problem or request.",
    429: "Too much is waiting; see Retry-After.",
    503: "The disk takes no new job, or the service is ending.",
}


def takes(model: type[BaseModel]) -> dict[str, Any]:
    """The keywords of a route with this body."""
    schema = {"$ref": _REFERENCE.format(model=model.__name__)}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}},
        "responses": {status: {"model": Refusal, "description": words} for status, words in _REFUSALS.items()},
    }


def describe(app: FastAPI, needs_token: bool) -> None:
    generated = app.openapi

    @cache
    def openapi() -> dict[str, Any]:
        document = generated()
        problem, definitions = problem_definitions(_REFERENCE)
        schemas = document["components"]["schemas"]
        schemas |= definitions | {"Problem": problem}
        for model in (ReadRequest, SolveRequest, CheckRequest, ExportRequest, GenerateRequest):
            schemas[model.__name__] = model.model_json_schema(ref_template=_REFERENCE)
        for schema in schemas.values():
            if "problem" in schema.get("properties", {}):
                schema["properties"]["problem"] = {"$ref": _REFERENCE.format(model="Problem")}
        for path, operations in document["paths"].items() if needs_token else ():
            document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            for operation in operations.values() if path.startswith(("/v1/", "/metrics")) else ():
                operation["security"] = [{"token": []}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
