"""Finds text for people that the source does not mark, whether or not any test draws it."""

import ast
import re

from django.template.base import Lexer, TokenType
from jinja2 import Environment, nodes
from lxml import etree

from apps.ops.translations.extraction import FUNCTIONS

SHOWN_ATTRIBUTES = etree.XPath(
    "//@alt | //@title | //@placeholder | //@label | //@aria-label | //@aria-description"
    " | //@aria-valuetext | //@hx-confirm | //input[@type='submit' or @type='button']/@value"
    " | //meta[@name='description' or @property='og:title' or @property='og:description']/@content",
    smart_strings=False,
)
FOR_SCRIPTS = etree.XPath("//@*[starts-with(name(), 'data-')]", smart_strings=False)
# What is typed or pressed, and what is no text at all.
LITERAL_ELEMENTS = {"code", "kbd", "script", "style"}
# The same in every language.
NAMES = {"Roost", "UTC", "API", "GIF", "URL", "RSS", "Atom", "HTTP"}
WORD = re.compile(r"(?<![\w@#./:=+-])[A-Za-z]{2,}(?![\w@/=+-]|[.:]\w)")
# A capital and small letters, as labels and sentences begin.
LABEL = re.compile(r"[A-Z][a-z’']*(?: \S.*|(?<=[a-z])[.…:?!]?)", re.DOTALL)
SENTENCE = re.compile(r"[A-Z][a-z’']* .*[a-z]{2}.*|.*\b[a-z]+ [a-z]+[.…?!]", re.DOTALL)
HOLE = "\N{OBJECT REPLACEMENT CHARACTER}"


def shown_in(html):
    """The pieces of a page that a person sees or hears, or that a script may show."""
    root = etree.HTML(f"<html>{html}")
    attributes = SHOWN_ATTRIBUTES(root)
    # Most of these hold codes, which have neither capitals nor full stops.
    attributes += [each for each in FOR_SCRIPTS(root) if is_prose(each)]
    etree.strip_elements(root, *LITERAL_ELEMENTS, etree.Comment, with_tail=False)
    texts = filter(None, (" ".join(text.split()) for text in root.itertext()))
    return [*attributes, *texts]


def is_prose(text):
    return bool(LABEL.fullmatch(text) or SENTENCE.fullmatch(text)) and text not in NAMES


def words_in(text):
    return set(WORD.findall(text)) - NAMES


def _in_html(html):
    return [piece for piece in shown_in(html) if words_in(piece)]


def _is_marking(name):
    return name.removesuffix("_lazy").removesuffix("_noop") in ("_", *FUNCTIONS)


def in_jinja(source):
    env = Environment(extensions=["jinja2.ext.i18n"])
    html = "".join(
        text if kind == "data" else HOLE * (kind == "variable_begin") + " " * (kind == "block_end")
        for _line, kind, text in env.lex(source)
    )

    def constants(node):
        match node:
            case nodes.Call(node=nodes.Name(name=name)) if _is_marking(name):
                children = node.kwargs
            case nodes.Const(value=str(text)):
                return [text] if is_prose(text) else []
            case _:
                children = node.iter_child_nodes()
        return [text for child in children for text in constants(child)]

    # A macro may draw attributes alone.
    shown = [piece for piece in _in_html(html) if '="' not in piece]
    return shown + [text for text in constants(env.parse(source)) if not text.startswith("M j")]


def in_django_template(source):
    html, found, hidden = "", [], False
    for token in Lexer(source).tokenize():
        tag = token.contents.partition(" ")[0] if token.token_type == TokenType.BLOCK else ""
        if tag.removeprefix("end") in ("blocktranslate", "comment"):
            hidden = not tag.startswith("end")
        if token.token_type == TokenType.TEXT:
            html += "" if hidden else token.contents
        elif token.token_type != TokenType.COMMENT:
            html += f" {HOLE} "
            if tag != "translate":
                quoted = re.findall(r"""(_\(|date:)?(["'])(.*?)\2""", token.contents)
                found += [text for mark, _quote, text in quoted if not mark and is_prose(text)]
    return _in_html(html) + found


SCRIPT_TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|(?<=[(=,] )/(?:\\.|[^/\n])+/|(?<=\()/(?:\\.|[^/\n])+/"""
    r"""|(?P<before>(?:textContent|innerText|title|alt|placeholder|ariaLabel) = """
    r"""|(?:alert|confirm|toast|Error)\(|"(?:aria-label|title|alt|placeholder)", )?"""
    r"""(?P<quote>["'`])(?P<text>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)"""
)


def in_script(source):
    """Sentences anywhere, and any word that is put where it shows. One word alone may be a key."""
    return [
        text
        for token in SCRIPT_TOKEN.finditer(source)
        if (text := re.sub(r"\$\{.*?\}", HOLE, token["text"] or "")) and token["before"] != "Error("
        if SENTENCE.fullmatch(text) or (token["before"] and words_in(text))
        if not source.startswith(" in ", token.end())
    ]


# These take text for programmers and operators, which stays in English.
FOR_DEVELOPERS = re.compile(
    r"(?:log|logger|logging)\.\w+|extend_schema\w*|OpenApi\w+|(?:msgspec\.)?Meta|print"
    r"|(?:Value|Type|Runtime|Key|Lookup|NotImplemented|OS|Operator|Command|Connection|Timeout)Error"
    r"|ImproperlyConfigured|Counter|Gauge|Histogram|re\.\w+|regex\.\w+"
)
# Whatever these are given is shown, be it one word in small letters.
SHOWN_ARGUMENTS = {"label", "verbose_name", "verbose_name_plural", "description", "empty_label"}


def in_python(source):
    def texts(node, shown=False):
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Assert():
                return []
            case ast.Call(func=function, args=arguments, keywords=keywords):
                name = ast.unparse(function)
                if _is_marking(name) or FOR_DEVELOPERS.fullmatch(name):
                    return []
                children = [function, *arguments, *keywords]
            case ast.keyword(arg=name, value=value) | ast.Assign([ast.Name(id=name)], value):
                if name == "help_text" and "Serializer" in source:
                    return []  # It is for the API's schema.
                return texts(value, shown=name in SHOWN_ARGUMENTS)
            case ast.JoinedStr(values=parts):
                text = "".join(p.value if isinstance(p, ast.Constant) else HOLE for p in parts)
                return texts(ast.Constant(text), shown)
            case ast.Constant(value=str(text)):
                if re.search(r"</\w+>", text):
                    return _in_html(re.sub(r"\{\w*\}|%\(\w+\)s|%s", HOLE, text))
                return [text] if SENTENCE.fullmatch(text) or (shown and words_in(text)) else []
            case _:
                children = ast.iter_child_nodes(node)
        return [text for child in children for text in texts(child)]

    return texts(ast.parse(source))
