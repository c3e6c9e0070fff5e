"""The travel desk's tools, which read its timetable and hotel list."""

import json
from pathlib import Path

from langchain_core.tools import tool

CITIES = json.loads(Path(__file__).with_name("cities.json").read_text(encoding="utf-8"))


@tool
def find_trains(city: str) -> str:
    """Today's trains to a city."""
    times = CITIES.get(city.title(), {}).get("trains")
    return f"Trains to {city} leave at {', '.join(times)}." if times else f"We sell no trains to {city}."


@tool
def find_hotels(city: str) -> str:
    """The cheapest hotel in a city."""
    prices = CITIES.get(city.title(), {}).get("hotels")
    if not prices:
        return f"We list no hotels in {city}."
    cheapest = min(prices, key=prices.get)
    return f"The cheapest of {len(prices)} hotels in {city} is {cheapest}, at {prices[cheapest]} a night."


@tool
def hand_over() -> str:
    """Pass the conversation to the other agent. One books trains, and one hotels."""
    return "Handed over."
