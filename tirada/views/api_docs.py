"""The API's reference, set from its schema. It needs no script, so the security policy stays strict."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from tirada.api.schema import schema_document


@dataclass(frozen=True)
class Member:
    name: str
    kind: str
    description: str
    members: list["Member"]


def _resolved(node: Any) -> Any:
    while "$ref" in node or "allOf" in node:
        inner = (
            node["allOf"][0]
            if "allOf" in node
            else schema_document()["components"]["schemas"][node["$ref"].split("/")[-1]]
        )
        node = inner | {key: value for key, value in node.items() if key not in ("$ref", "allOf")}
    return node


def _members(node: Any, sent: bool) -> list[Member]:
    node, members = _resolved(node), []
    for name, member in _resolved(node.get("items", node)).get("properties", {}).items():
        member = _resolved(member)
        kind = " | ".join(map(str, member["enum"])) if "enum" in member else member.get("type", "any")
        kind += ", or null" * member.get("nullable", False) + ", required" * (sent and name in node.get("required", ()))
        members.append(
            Member(name, kind, "" if "enum" in member else member.get("description", ""), _members(member, sent))
        )
    return members


def _body(holder: Any, sent: bool) -> list[Member]:
    return next((_members(content["schema"], sent) for content in holder.get("content", {}).values()), [])


@cache
def _sections() -> list[tuple[str, list[dict[str, object]]]]:
    sections: dict[str, list[dict[str, object]]] = {}
    for route, operations in schema_document()["paths"].items():
        for method, operation in operations.items():
            status, reply = min(operation["responses"].items())
            query = [p for p in operation.get("parameters", ()) if p["in"] == "query"]
            tables = [
                (
                    "Query",
                    [Member(p["name"], p["schema"].get("type", ""), p.get("description", ""), []) for p in query],
                ),
                ("Body", _body(operation.get("requestBody", {}), True)),
                (f"Reply ({status})", _body(reply, False)),
            ]
            entry = {"method": method.upper(), "route": route.removeprefix("/api/v1/"), "tables": tables}
            sections.setdefault(operation["tags"][0], []).append(
                entry | {"description": operation.get("description", "")}
            )
    return list(sections.items())


@login_not_required
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "tokens/docs.html", {"sections": _sections()})


urlpatterns = [path("api/", api_docs, name="api-docs")]
