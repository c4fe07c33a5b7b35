"""The JSON Schema of problem files, made from the puzzles' own models."""

from __future__ import annotations

from typing import Any

from pydantic.json_schema import models_json_schema

from ..kinds import usable_kinds


def problem_definitions(reference: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The schema of one problem, and the definitions that it refers to by this template."""
    classes = [kind.puzzle for _, kind in usable_kinds()]
    roots, schema = models_json_schema([(each, "validation") for each in classes], ref_template=reference)
    definitions = schema["$defs"]
    for root in roots.values():
        definition = definitions[root["$ref"].rpartition("/")[2]]
        if "description" in definition:  # it is the class's docstring, whose later paragraphs are about Python
            definition["description"] = definition["description"].partition("\n\n")[0]
        definition["required"] = ["kind", *definition.get("required", [])]
        definition["properties"]["$schema"] = {"type": "string"}
        definition["properties"]["vary"] = {"type": "object", "description": "Lists of values, by field."}
        definition["properties"].get("size", {}).get("anyOf", []).append({"type": "string"})
    for field in ("count", "distinct"):
        definitions["Expect"]["properties"][field]["anyOf"].append({"type": "string"})
    return {"oneOf": list(roots.values())}, definitions


def problem_schema() -> dict[str, Any]:
    problem, definitions = problem_definitions("#/$defs/{model}")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Xomino problem file",
        "oneOf": [*problem["oneOf"], {"type": "array", "items": problem}],
        "$defs": definitions,
    }
