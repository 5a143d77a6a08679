from playwright.sync_api import expect


def test_a_mating_is_followed_through_its_phases(lab):
    lab.go_to("Evolution")
    lab.press("Simple")
    lab.choose("Selection", "Roulette")
    lab.type("Mutation rate", "1")
    lab.press("+ Mating")
    step, wheel = lab.page.locator("[data-panel=step]"), lab.page.locator("[data-panel=wheel]")
    expect(step).to_contain_text("Ball 1 stops in the slice of number", timeout=90_000)
    expect(step.locator("mfrac").first).to_be_attached()
    expect(wheel.locator("canvas")).to_be_visible()
    lab.settle()
    lab.page.mouse.move(*lab.at(0.12, 0.5, "wheel"))
    lab.sees("Chance 0.0")

    lab.press("2 Cross")
    expect(step).to_contain_text("Parent p")
    expect(wheel).to_be_hidden()
    lab.press("3 Mutate")
    expect(step).to_contain_text("4 genes mutate")
    expect(step.locator("td.lit")).to_have_count(4)
    lab.press("4 Replace")
    expect(step).to_contain_text("So far 2 of the generation's")
    lab.press("Show the code")
    lab.sees("def spin(")
