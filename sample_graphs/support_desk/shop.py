"""The shop's records, which the support desk reads."""

import json
from pathlib import Path

from typing_extensions import TypedDict


class Order(TypedDict):
    item: str
    price: float
    paid_by: str


class Parcel(TypedDict):
    days_since_delivery: int | None
    status: str


_records = json.loads((Path(__file__).parent / "orders.json").read_text(encoding="utf-8"))
ORDERS: dict[str, Order] = _records["orders"]
PARCELS: dict[str, Parcel] = _records["parcels"]


def describe_order(order_id: str) -> str:
    if order := ORDERS.get(order_id):
        return f"Order {order_id}: {order['item']}, {order['price']:.2f}, paid by {order['paid_by']}."
    return _not_found(order_id)


def describe_parcel(order_id: str) -> str:
    if parcel := PARCELS.get(order_id):
        return f"The parcel for order {order_id} {parcel['status']}."
    return _not_found(order_id)


def _not_found(order_id: str) -> str:
    return f"There is no order {order_id} on record." if order_id else "We need the order number to go on."
