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


def body_description(model: type[BaseModel]) -> dict[str, Any]:
    """The keywords for FastAPI that describe a route with this body, and its refusals."""
    schema = {"$ref": _REFERENCE.format(model=model.__name__)}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}},
        "responses": {status: {"model": Refusal, "description": words} for status, words in _REFUSALS.items()},
    }


def describe(app: FastAPI, needs_token: bool) -> None:
    """Makes the app's description include the schemas of the bodies, and the token if one is needed."""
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
        if needs_token:
            _require_token(document)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _require_token(document: dict[str, Any]) -> None:
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        if path.startswith(("/v1/", "/metrics")):
            for operation in operations.values():
                operation["security"] = [{"token": []}]
