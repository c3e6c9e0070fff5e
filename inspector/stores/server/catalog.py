"""The graphs that a server has."""

from dataclasses import dataclass

from inspector.model.errors import UserError
from inspector.model.schemas import wants_messages
from inspector.probe.description import GraphDescription, GraphRef, JsonSchema, StateKey
from inspector.stores.server.connection import Connection, Json, Missing, paged
from inspector.stores.server.drawing import topology_of


@dataclass(frozen=True)
class ServedGraph:
    description: GraphDescription
    state_schema: JsonSchema


class Catalog:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._served: dict[str, ServedGraph] = {}
        self.graphs: dict[str, GraphRef] = {}
        try:
            with connection.client() as client:
                assistants = list(paged(client.assistants.search))
                # A graph may have many assistants. The one that the server made has no settings of its own.
                for each in sorted(assistants, key=lambda each: (each["graph_id"], not _is_default(each))):
                    name, text = each["graph_id"], each.get("description") or ""
                    self.graphs.setdefault(name, GraphRef(name, each["assistant_id"], description=text))
        except Missing:
            raise UserError(f"There is no Agent Server at {connection.target} (HTTP 404).") from None

    def assistant(self, graph: str) -> str:
        if graph not in self.graphs:
            raise UserError(
                f"{self._connection.name} has no graph {graph!r}. It has: {', '.join(self.graphs)}."
            )
        return self.graphs[graph].attribute

    def get(self, graph: str) -> ServedGraph:
        return self._served.get(graph) or self.load(graph)

    def load(self, graph: str) -> ServedGraph:
        assistant = self.assistant(graph)
        with self._connection.client() as client:
            schemas: Json = client.assistants.get_schemas(assistant)
            inner = client.assistants.get_subgraphs(assistant, recurse=True)
            # Opening the subgraphs loses what is known of the nodes that hold them.
            depths = (False, True) if inner else (False,)
            topology = topology_of([client.assistants.get_graph(assistant, xray=each) for each in depths])
            keys = tuple(
                StateKey(key, namespace.replace("|", ":"))
                for namespace, each in {"": schemas, **inner}.items()
                for key in _properties(each.get("state_schema"))
            )
            given = schemas.get("input_schema") or {}
            context = schemas.get("context_schema") or None
            description = GraphDescription(graph, topology, keys, given, context, _chat_key(given))
        self._served[graph] = ServedGraph(description, schemas.get("state_schema") or {})
        return self._served[graph]


def _is_default(assistant: Json) -> bool:
    return bool(assistant["metadata"].get("created_by") == "system")


def _properties(schema: JsonSchema | None) -> dict[str, JsonSchema]:
    return dict((schema or {}).get("properties", {}))


def _chat_key(input_schema: JsonSchema) -> str | None:
    keys = _properties(input_schema)
    if keys.get("messages", {}).get("type") == "array":
        return "messages"
    return next((key for key, schema in keys.items() if wants_messages(schema, input_schema)), None)
