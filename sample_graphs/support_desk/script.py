"""The rules that stand in for a model at the support desk."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import call

# The first intent whose words occur wins.
INTENT_WORDS = {
    "other": r"\b(policy|(no|not|don't)( want| need)?( an?| to)? (refund|return))",
    "refund": r"\b(refund|return|money back|broken|damaged|faulty)",
    "delivery": r"\b(where|track|deliver|parcel|ship|arriv)",
    "order": r"\b(status|pay|paid|price|cost|look up)",
}
ORDER_NUMBER = (r"(?:order(?: number)? #?|#)(\d+)", r"\b(\d{4})\b(?!\.\d)")
AMOUNT = r"(?:refund(?: me| of)?(?: just| only)? [$€£]?|[$€£])(\d+(?:\.\d+)?)"


def classify(messages: list[BaseMessage]) -> AIMessage:
    latest, *earlier = [m.text.lower() for m in reversed(messages) if m.type == "human"] or [""]
    request = latest
    # A message with nothing but an order number completes a request that lacked one.
    if not _intent(latest) and _order_id(latest) and earlier and not any(map(_order_id, earlier)):
        request = earlier[0]
    intent = _intent(request) or ("order" if _order_id(latest) or "order" in latest else "other")
    order_id = None if intent == "other" else next(filter(None, map(_order_id, [latest, *earlier])), None)
    amount = next((float(n) for n in re.findall(AMOUNT, request.replace(",", "")) if n != order_id), None)
    return AIMessage("", tool_calls=[call("Request", intent=intent, order_id=order_id, amount=amount)])


def answer(messages: list[BaseMessage]) -> AIMessage:
    _, *facts = messages[0].text.split("\n- ")
    if not facts:
        return AIMessage("I can look up an order, track a delivery or arrange a refund. What do you need?")
    return AIMessage(" ".join(["Thank you for getting in touch.", *facts]))


def _intent(text: str) -> str | None:
    return next((intent for intent, words in INTENT_WORDS.items() if re.search(words, text)), None)


def _order_id(text: str) -> str | None:
    return next((found[1] for pattern in ORDER_NUMBER if (found := re.search(pattern, text))), None)
