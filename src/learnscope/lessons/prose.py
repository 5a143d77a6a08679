"""A stranger's Markdown and LaTeX as HTML that is safe to show."""

import re
from functools import cache, lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_inline import StateInline

LATEX_LENGTH = 1_000
# As in Pandoc, no blank may stand just inside a single $ and no digit after it, so that "$5 or $6" is money.
_FORMULA = re.compile(r"\$\$((?:\\.|[^$`\\])+)\$\$|\$(?!\s)((?:\\.|[^$`\\])+)(?<!\s)\$(?!\d)", re.DOTALL)
_MACROS = re.compile(r"\\(?:(?:re)?new(?:command|environment)|providecommand|[egx]?def|let|Declare)(?![a-z])")
_TAGS = {
    *("mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("mathvariant", "stretchy", "fence", "form", "accent", "displaystyle", "movablelimits", "columnalign"),
    *("width", "linethickness", "lspace", "rspace", "minsize", "maxsize"),
}
_HARMLESS = re.compile(r"[a-z][a-z -]{0,30}|\d(?:\.\d{1,4})?(?:em)?")  # words, and lengths that cover no page


@lru_cache(maxsize=64)
def as_html(markdown: str) -> str:
    """Without raw HTML, images, or links to anything but the web."""
    return str(_markdown().render(markdown))


@lru_cache(maxsize=512)
def as_inline_html(markdown: str) -> str:
    """The same for a goal, a hint or a choice, with no paragraph around it."""
    return str(_markdown().renderInline(markdown))


def unbroken(text: str) -> str:
    """So that no line ends between a number and its per cent sign."""
    return re.sub(r"(?<=\d) %", "\N{NO-BREAK SPACE}%", text)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


@cache
def _markdown() -> MarkdownIt:
    markdown = _Markdown("js-default", {"html": False}).disable("image")
    markdown.inline.ruler.before("escape", "formula", _find_formula)
    markdown.add_render_rule("formula", _show_formula)
    markdown.add_render_rule("text", _show_text)
    markdown.add_render_rule("link_open", _open_link)
    return markdown


def _find_formula(state: StateInline, silent: bool) -> bool:
    if not (found := _FORMULA.match(state.src, state.pos, min(state.posMax, state.pos + LATEX_LENGTH))):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content, token.info = found[1] or found[2], "block" if found[1] else "inline"
    state.pos = found.end()
    return True


def _show_text(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    return unbroken(escapeHtml(tokens[index].content))


def _open_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    tokens[index].attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return str(renderer.renderToken(tokens, index, options, env))


def _show_formula(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    from latex2mathml.converter import convert_to_element

    latex, display = tokens[index].content, tokens[index].info
    as_typed = f"<code>{escape(latex)}</code>"
    if _MACROS.search(latex):  # a few of them can multiply without end
        return as_typed
    try:
        return f'<math display="{display}">{"".join(map(_reduced, convert_to_element(latex, display=display)))}</math>'
    except Exception:  # the converter has an error of its own for each kind of slip
        return as_typed


def _reduced(element: Element) -> str:
    """Written out afresh, so nothing gets through that is not on the lists."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = (pair for pair in element.attrib.items() if pair[0] in _ATTRIBUTES and _HARMLESS.fullmatch(pair[1]))
    attributes = "".join(f' {name}="{value}"' for name, value in kept)
    return f"<{tag}{attributes}>{escape(unescape(element.text or ''))}{''.join(map(_reduced, element))}</{tag}>"
