"""The manual as a site, for Sphinx. Its menu is made from the links of index.md."""

import re

project = "Poise"
extensions = ["myst_parser"]
myst_heading_anchors = 3
html_theme, html_title, html_show_copyright = "furo", "Poise", False


def add_menu(app, name, source):
    for section in source[0].split("\n## ")[1:] if name == "index" else ():
        heading, pages = section.splitlines()[0], re.findall(r"]\((.*?)\.md\)", section)
        source[0] += "\n".join(
            ["\n```{toctree}", f":caption: {heading}", ":hidden:", *pages, "```"]
        )


def setup(app):
    app.connect("source-read", add_menu)
