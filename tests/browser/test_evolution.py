import pytest
from playwright.sync_api import expect


@pytest.fixture
def bench(lab):
    lab.go_to("Evolution")
    return lab


def use(bench, scheme):
    bench.press(scheme)
    expect(bench.button(scheme)).to_have_attribute("aria-pressed", "true", timeout=90_000)


def advance(bench, tens):
    for ten in range(1, tens + 1):
        bench.press("+ 10")
        bench.until(lambda ten=ten: bench.readout("Generation") >= 10 * ten)


@pytest.mark.parametrize("scheme", ["Sharing", "Demes"])
def test_every_view_changes_the_page(bench, scheme):
    use(bench, scheme)
    advance(bench, 3 if scheme == "Demes" else 1)
    bench.settle()
    for view in bench.page.locator(".views button").all_inner_texts():
        bench.switches(view)


def test_crowding_holds_all_four_optima(bench):
    use(bench, "Crowding")
    expect(bench.page.get_by_text("Selection", exact=True)).to_be_hidden()
    advance(bench, 6)
    bench.sees("Optima held · 4 of 4")
    bench.press("+ Mating")
    bench.press("4 Replace")
    bench.sees("Child 1 meets number")


def test_a_binary_genome_is_offered_only_its_own_operators(bench):
    bench.choose("Crossover", "Arithmetic")
    bench.choose("Genome", "Binary")
    bench.sees("Flip")
    bench.page.locator(".q-select", has=bench.page.locator('[aria-label="Crossover"]')).click()
    expect(bench.page.get_by_role("option")).to_have_text(["One-point", "Two-point", "Uniform", "Even-odd"])
    bench.page.keyboard.press("Escape")
    bench.press("Population")
    expect(bench.page.locator("[data-panel=population]")).to_contain_text("bits")


def test_a_click_places_an_individual_and_operators_change_in_mid_run(bench):
    bench.settle()
    bench.click(9 / 12, 8 / 12)
    bench.until(lambda: bench.readout("Best ever") < 0.05 and bench.readout("Evaluations") == 101)
    advance(bench, 1)
    bench.choose("Mutation", "Boundary")
    bench.type("Mutation rate", "1")
    bench.press("+ Mating")
    bench.press("3 Mutate")
    bench.sees("Boundary mutation")
    assert bench.readout("Generation") == 10


def test_the_surface_turns(bench):
    bench.press("Surface")
    bench.settle()
    before = bench.pixels()
    bench.drag(bench.at(0.5, 0.5), bench.at(0.7, 0.5))
    bench.until(lambda: (bench.pixels() != before).mean() > 0.2)
    assert bench.readout("Evaluations") == 100


def test_a_networks_weights_evolve(bench):
    bench.more("A network's weights")
    bench.flat_out()
    bench.press("Play")
    bench.until(lambda: bench.readout("Best ever") < 0.01)
    expect(bench.page.locator('[data-panel="parallel"] canvas')).to_be_visible()
