"""Notebooks and Markdown as web pages that need no internet."""

import html
import re
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

import jinja2
from latex2mathml.converter import convert_to_element
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

MARK = '<meta content="ppilib" name="generator"/>'  # tells our pages from the user's own
STYLE = """
main { max-width: 68rem; margin: auto }
nav { display: flex; flex-wrap: wrap; gap: .5em 2em; justify-content: space-between;
      max-width: 60rem; margin: 1em auto; font: 15px system-ui, sans-serif }
nav a { color: #0061a8 }
math { font-size: 1.1em }
math[display=block] { margin: .7em 0 }
summary { cursor: pointer; color: #555 }
"""
# nbconvert's page, without the three libraries that it would load from the internet.
NOTEBOOK = """{% extends 'lab/index.html.j2' %}
{% block html_head_js %}{{ resources.mark }}{% endblock %}
{% block jupyter_widgets %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}<style>{{ resources.style }}</style>{% endblock %}
{% block body_header %}{{ super() }}{{ resources.navigation }}{% endblock %}
{% block body_footer %}{{ resources.navigation }}{{ super() }}{% endblock %}
"""
TEXT = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/>{mark}
<meta content="width=device-width, initial-scale=1" name="viewport"/><title>{title}</title>
<style>{style}
main {{ max-width: 60rem; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif }}
table {{ border-collapse: collapse; display: block; overflow-x: auto }}
td, th {{ border: 1px solid #ddd; padding: .3em .6em; text-align: left; vertical-align: top }}
pre {{ background: #f5f5f5; padding: .7em; overflow-x: auto }}
</style></head><body><main>{navigation}{body}</main></body></html>"""

# Gives the address that a link should have on the page, or None if it would lead nowhere.
Relink = Callable[[str], str | None]


def notebook_page(notebook: NotebookNode, title: str, navigation: str, relink: Relink) -> str:
    """The page of an executed notebook, with `navigation` above and below."""

    @jinja2.pass_context
    def to_html(context: Any, source: str) -> str:
        attachments = context.get("cell", {}).get("attachments", {})
        return MarkdownWithMath(_Renderer(relink, attachments=attachments)).render(source)

    exporter = HTMLExporter(raw_template=NOTEBOOK, filters={"markdown2html": to_html})
    exporter.log.setLevel("ERROR")  # It would warn of every picture that has no description.
    parts = {"mark": MARK, "style": STYLE, "navigation": navigation}
    return exporter.from_notebook_node(notebook, {"metadata": {"name": title}, **parts})[0]


def text_page(markdown: str, title: str, navigation: str, relink: Relink) -> str:
    """The page of a Markdown text, whose headings get the anchors that GitHub gives them."""
    body = MarkdownWithMath(_ManualRenderer(relink)).render(markdown)
    title = html.escape(title)
    return TEXT.format(mark=MARK, title=title, style=STYLE, navigation=navigation, body=body)


def anchor(heading: str) -> str:
    """`"The sweep's folder"` gives `the-sweeps-folder`."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class _Renderer(IPythonRenderer):
    """Turns formulas into MathML, which browsers typeset themselves, and mends links."""

    def __init__(self, relink: Relink, **options: Any) -> None:
        super().__init__(escape=False, **options)
        self._relink = relink

    def link(self, text: str, url: str, title: str | None = None) -> str:
        address = self._relink(url)
        return text if address is None else super().link(text, address, title)

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


class _ManualRenderer(_Renderer):
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        name = anchor(html.unescape(re.sub(r"<.*?>", "", text)))
        return f'<h{level} id="{name}">{text}</h{level}>\n'


def _mathml(tex: str, display: str) -> str:
    try:
        formula = convert_to_element(tex, display=display)
    except Exception:  # The library's errors share no class. A faulty formula stays as typed.
        return f"<code>{html.escape(tex)}</code>"
    # The library writes its symbols as entities. Its own `convert` would unescape "<" as well.
    return ElementTree.tostring(formula, "unicode").replace("&amp;#", "&#")
