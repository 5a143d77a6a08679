"""The lab without a mouse: the focus is never dropped, and menus take the arrows."""

from playwright.sync_api import expect


def enter(control):
    control.focus()
    control.press("Enter")


def test_the_focus_outlasts_its_control_unless_the_mouse_is_used(lab):
    keys = lab.page.keyboard
    keys.press("Tab")
    enter(lab.button("Compare with ▾"))
    expect(lab.page.locator(".q-menu")).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        keys.press(key)
    expect(lab.button("Swap A and B")).to_be_focused()
    enter(lab.button("+ Sample"))
    enter(lab.button("Start"))
    enter(lab.button("End"))
    expect(lab.button("Swap A and B")).to_be_focused()
    keys.press("Escape")
    keys.press("Space")
    expect(lab.button("Pause")).to_be_visible()
    keys.press("Space")

    enter(lab.page.get_by_role("link", name="Lessons"))
    enter(lab.page.get_by_role("button", name="XOR, and the pocket"))
    expect(lab.page.locator(".reading")).to_be_focused()
    enter(lab.page.locator(".answer").first)
    expect(lab.button("Part 1")).to_be_focused()
    enter(lab.button("Part 2"))
    expect(lab.button("Part 2").and_(lab.page.locator("[aria-pressed=true]"))).to_be_focused()
    lab.press("Part 1")
    expect(lab.button("Part 1")).to_have_attribute("aria-pressed", "true")
    expect(lab.page.locator(":focus")).to_have_count(0)
