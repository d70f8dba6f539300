"""Filling a template, with its styles and scripts, into one file."""

from pathlib import Path
from typing import Any

import jinja2

from ppilib.errors import InputError
from ppilib.io.atomic import FilePath
from ppilib.messages import counted


def check_report_name(path: FilePath) -> None:
    """Refuse a name that a browser would not open, or that could be a mistyped data file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page. End the name {path} in .html.")


def render(template: str, path: Path, **values: Any) -> None:
    """Write the page. Every value is escaped, so a user's text stays text."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.globals["counted"] = counted
    page = templates.get_template(f"{template}.html.jinja").render(values)
    path.write_text(page, encoding="utf-8", newline="\n")
