"""The functional API: plain Python control flow, in which the result of each `@task` is saved."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from langgraph.func import entrypoint, task
from langgraph.runtime import get_runtime
from langgraph.types import interrupt
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from functional_api import script
from shared.model_choice import Context, chat_model, structured

# A recipe's quantities are grams for one guest.
RECIPES = json.loads(Path(__file__).with_name("recipes.json").read_text(encoding="utf-8"))


class Dinner(TypedDict):
    wish: Annotated[str, Field(examples=["Something Italian", "A warming winter meal"])]
    guests: Annotated[int, Field(ge=1, examples=[4, 6])]


class Menu(BaseModel):
    """The dishes to cook."""

    dishes: list[str]


@task
def choose_menu(wish: str) -> list[str]:
    book = "".join(f"\n- {name}: {recipe['tags']}" for name, recipe in RECIPES.items())
    cook = structured(chat_model(get_runtime(Context).context, script.choose), Menu)
    menu = cook.invoke([("system", f"Choose up to three of these dishes:{book}"), ("user", wish)])
    return [dish for dish in menu.dishes if dish in RECIPES]


@task
def scale_recipe(dish: str, guests: int) -> dict[str, int]:
    return {ingredient: grams * guests for ingredient, grams in RECIPES[dish]["grams"].items()}


@task
def merge_lists(lists: list[dict[str, int]]) -> dict[str, int]:
    return dict(sum(map(Counter, lists), Counter[str]()))


@entrypoint(context_schema=Context)
def plan_dinner(dinner: Dinner) -> dict[str, Any]:
    menu = choose_menu(dinner["wish"]).result()
    # The answer runs this function again from the top, but `choose_menu` gives its saved result.
    if not menu or not interrupt(f"Shop for {', '.join(menu)}?", response_schema=bool):
        return {"menu": menu, "shopping": {}}
    # Tasks start when they are called, so these run side by side.
    scaled = [scale_recipe(dish, dinner["guests"]) for dish in menu]
    return {"menu": menu, "shopping": merge_lists([each.result() for each in scaled]).result()}
