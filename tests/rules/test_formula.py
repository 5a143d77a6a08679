import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnscope import InputError
from learnscope.core.formula import Formula

POINTS = np.random.default_rng(0).uniform(-3, 3, (150, 2))
X, Y = POINTS.T
NAMES = "abs sqrt exp log log2 log10 sin cos tan arcsin arccos arctan sinh cosh tanh floor ceil round sign"
FUNCTIONS = {name: getattr(np, name) for name in NAMES.split()}
OPERATORS = {
    "({} + {})": np.add, "({} - {})": np.subtract, "({} * {})": np.multiply, "({} / {})": np.divide,
    "({} ^ {})": np.power, "({} % {})": np.mod, "min({}, {})": np.minimum, "max({}, {})": np.maximum,
    "atan2({}, {})": np.arctan2,
}  # fmt: skip


def _applied(function, text, *parts):
    with np.errstate(all="ignore"):
        return text.format(*(part[0] for part in parts)), function(*(part[1] for part in parts))


leaves = st.sampled_from([("x", X), ("y", Y), ("x2", Y), ("2", 2 + 0 * X), (".5e1", 5 + 0 * X), ("pi", np.pi + 0 * X)])
arithmetic = st.recursive(
    leaves,
    lambda inner: (
        st.builds(
            lambda op, a, b: _applied(OPERATORS[op], op, a, b), st.sampled_from(list(OPERATORS)[:4]), inner, inner
        )
        | inner.map(lambda a: _applied(np.negative, "(-{})", a))
    ),
    max_leaves=8,
)


@pytest.mark.parametrize("name", [*FUNCTIONS, *OPERATORS])
@given(a=arithmetic, b=arithmetic)
def test_against_numpy(name, a, b):
    text, expected = (
        _applied(FUNCTIONS[name], name + "({})", a) if name in FUNCTIONS else _applied(OPERATORS[name], name, a, b)
    )
    np.testing.assert_allclose(Formula(text, 2)(POINTS), expected, rtol=1e-12)


def test_sine_and_cosine_over_the_whole_range():
    rng = np.random.default_rng(0)
    angles = np.r_[rng.normal(size=3000) * 10.0 ** rng.uniform(-12, 9, 3000), np.arange(-99, 99) * np.pi / 2, 1e300]
    for name in ("sin", "cos"):
        np.testing.assert_allclose(
            Formula(f"{name}(x)")(angles[:, None]), getattr(np, name)(angles), rtol=1e-13, atol=1e-30
        )
    assert Formula("cos(x) + sin(x)")(np.array([[0.0]])) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2 + 0*y", -(X**2)),
        ("x^2+y", X**2 + Y),
        ("2^3^2 + 0*y", 512 + 0 * X),
        ("f(x, y) = X² − y·π", X**2 - Y * np.pi),
        ("x₁² + x₂ - sum(xᵢ)", X**2 - X),
        ("sum(i * xi) + prod(xi) - mean(xi) * n", X + 2 * Y + X * Y - (X + Y)),
        ("y" + "+x" * 900, Y + 900 * X),
        ("9^9^9^9 + y", np.inf + X),
        ("sum(j, 1, 3, j*x^j) + sum(i, 1, n-1, x[i+1] - x[i])", X + 2 * X**2 + 3 * X**3 + Y - X),
        ("prod(sum(k, -1, 1, xi + k))", 9 * X * Y),
        ("1e-3*x + 2e+2*y", X / 1000 + 200 * Y),
    ],
)
def test_it_means_what_it_means_in_mathematics(text, expected):
    np.testing.assert_allclose(Formula(text)(POINTS), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2x", r"position 2 .* 2\*x"),
        ("(x+1)(x-1)", r"position 6 .* 2\*x"),
        ("x^2 + foo", "position 7 .* 'foo' is unknown"),
        ("x^2 + x.real", "position 7 .* 'x.real' is not part"),
        ("1 + open(x)", "position 5 .* 'open' is not a function"),
        ("__import__('os')", "position 12 "),
        ("x if y else 1", "position 1 .* not part"),
        ("0,5*x", "position 2 .* decimals take a point"),
        ("x²3", "position 2 .* two digits"),
        ("x²₁", "position 3 .* right after x"),
        ("1 + √x", r"position 5 .* write sqrt\(x\)"),
        ("x⁴", r"position 2 .* write x\^4"),
        ("sin x", "position 5 "),
        ("sin(x", "brackets do not pair"),
        ("min(x)", "two arguments"),
        ("sum(sum(xi))", "inside another"),
        ("", "empty"),
        ("x[y]", "position 3 .* whole number"),
        ("sum(x[i+1])", "no variable 3"),
        ("sum(j, 1, 999999999, sum(k, 1, 999999999, x))", "limit is 200,000"),
        ("x+" * 1000 + "x", "limit is 2,000"),
        ("(" * 101 + "x" + ")" * 101, "limit is 100"),
        ("-" * 1900 + "x", "limit is 100"),
        ("x" + "^x" * 900, "limit is 100"),
        ("x1001", "limit is 1,000"),
    ],
)
def test_refusals_name_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        Formula(text)


@given(st.text("xy1.e+-*/^(), sinum_j0", max_size=12))
def test_any_text_is_a_formula_or_a_clear_error(text):
    try:
        formula = Formula(text)
    except InputError:
        return
    assert formula(np.ones((3, formula.dimensions))).shape == (3,)
