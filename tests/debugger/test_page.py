"""Opens exported pages in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from inspector.model.work import finish
from inspector.ui.sharing.exports import exporting
from inspector.ui.theme import DARK, LIGHT

_NO_NETWORK = ["--disable-quic", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if program is None and not os.environ.get("CI"):
        pytest.skip("There is no chromium on PATH.")
    assert program, "CI must install chromium."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_NO_NETWORK)


@pytest.fixture
def visit(browser, newest, qapp, tmp_path):
    """Exports the driver's thread and opens it. Any error, dialog or other request fails the test."""
    page, path, trouble = browser.new_page(), tmp_path / "thread.html", []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda detail: trouble.append(detail))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))

    def export_and_open(notes=None):
        finish(exporting(newest.debugger, lambda: notes or {}, path))
        page.goto(path.as_uri())
        return page

    yield export_and_open
    page.close()
    assert trouble == []


def test_it_steps_through_each_branch_by_keys_and_buttons(newest, visit):
    newest.start("sharing.report", {})
    newest.answer("yes")
    newest.fork("search ×3", {"drafts": 7})
    newest.switch("main")
    page = visit({newest.step("search ×3").id: "Three at once"})
    caption, details = page.locator("#caption"), page.locator("#details")
    expect(page.get_by_role("button", name="Back")).to_be_disabled()
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("plan sent 3 tasks to search")
    expect(page.locator(".node.toned:not(.dashed) b")).to_have_text("plan")
    page.get_by_role("button", name="Next").click()
    expect(caption).to_have_text("Three at once")
    expect(details.locator(".added")).to_have_text(["0", "1", "2"])
    page.keyboard.press("End")
    expect(caption).to_have_text("approval asked a person, who said yes")

    page.get_by_label("Branch").select_option(index=1)
    expect(page.locator("#status")).to_have_text("waiting")
    expect(details.locator(".warning")).to_contain_text("Publish it?")
    page.get_by_role("button", name="3 edit").click()
    page.get_by_role("tab", name="State").click()
    expect(details).to_contain_text("drafts: 7")
    page.keyboard.press("ArrowUp")
    expect(details).to_contain_text("drafts: 1")

    for scheme, colours in (("light", LIGHT), ("dark", DARK)):
        page.emulate_media(color_scheme=scheme)
        red, green, blue = bytes.fromhex(colours.panel[1:])
        expect(page.locator("body")).to_have_css("background-color", f"rgb({red}, {green}, {blue})")


def test_markup_in_names_values_and_notes_stays_text(newest, visit):
    markup = newest.start("sharing.marked_up", {"messages": ["hello"]})["messages"][-1]["content"]
    newest.debugger.rename_thread(newest.debugger.cursor.thread, markup)
    page = visit({newest.path.steps[0].id: markup})
    expect(page.locator("#caption")).to_have_text(markup)
    page.keyboard.press("End")
    for place in ("#title", "#caption", "#picture", "#steps", "#details"):
        expect(page.locator(place)).to_contain_text(markup)
    page.get_by_role("tab", name="State").click()
    page.locator("summary", has_text="value").click()
    expect(page.locator("#details")).to_contain_text(f"{markup}: 1 item")
    expect(page.locator("#details")).to_contain_text(f"__proto__: {2**62 + 1}")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert "default-src 'none'" in page.locator("meta[http-equiv]").get_attribute("content")


def test_a_failed_run_shows_why_without_its_secrets(newest, visit, tmp_path):
    newest.start("sharing.leaky", {"x": {"password": "given-as-input"}}, api_key="from-the-settings")
    newest.answer("yes")
    page = visit()
    page.keyboard.press("End")
    expect(page.locator(".card.danger")).to_contain_text("were refused")
    text = (tmp_path / "thread.html").read_text()
    secrets = "given-as-input", "from-the-settings", "typed-as-a-secret", "in-the-source"
    assert [secret for secret in secrets if secret in text] == []


def test_a_long_chat_makes_a_small_page_that_shows_every_message(newest, visit, tmp_path):
    messages = [os.urandom(200).hex() for _ in range(100)]
    newest.start("sharing.long_chat", {"messages": messages})
    page = visit()
    assert (tmp_path / "thread.html").read_text().count(messages[50]) == 1
    page.keyboard.press("End")
    page.get_by_role("tab", name="Messages").click()
    page.get_by_role("button", name="Show earlier messages").click()
    expect(page.locator(".card p")).to_have_text([*messages, *(f"Reply {n}" for n in range(100, 160))])
