"""LaTeX as MathML, in which whatever a user named or wrote stays text."""

import html
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from ..outcome import Step

_LAYOUT = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"),
}
_BREAKS = set("=<>≤≥≠+−∧∨⇒⇔")


def typeset(step: Step) -> Markup:
    """The formula in pieces that can wrap between lines, or its plain text if it has no LaTeX that converts."""
    try:
        root = convert_to_element(step.latex) if step.latex else None
    except Exception:  # latex2mathml's errors have no common base
        root = None
    if root is None:
        return escape(step.text)
    pieces: list[list[Element]] = [[]]
    for child in root[0] if len(root) == 1 and root[0].tag == "mrow" else root:
        if child.tag == "mo" and html.unescape(child.text or "") in _BREAKS and len(pieces[-1]) > 1:
            child.set("form", "infix")
            pieces.append([])
        pieces[-1].append(child)
    line = Markup('<math displaystyle="true"><mrow>{}</mrow></math>')
    return Markup(" ").join(line.format(Markup().join(map(_written, piece))) for piece in pieces)


def _written(element: Element) -> Markup:
    """latex2mathml's own writer unescapes the text, and lets \\href and \\style through."""
    layout = Markup().join(Markup(' {}="{}"').format(*pair) for pair in element.attrib.items() if pair[0] in _LAYOUT)
    content = escape(html.unescape(element.text or "")) + Markup().join(map(_written, element))
    return Markup("<{0}{1}>{2}</{0}>").format(element.tag, layout, content)
