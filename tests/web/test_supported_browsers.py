"""Keeps out of the styles, scripts and templates what Safari 16.4 or Firefox ESR 128 lacks.

The versions are from MDN's compatibility data. What an older browser ignores harmlessly, such as `field-sizing` or
`scrollbar-width`, is allowed.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# By kind of file: a pattern, with a sample of what it refuses.
TOO_NEW = {
    "static/css/*.css": {
        r"light-dark\(": "color: light-dark(red, blue)",
        r"&|\{[^{}@]*;[^{}@]*\{": ".a { color: red; .b { color: blue; } }",
        r"\b(rgb|hsl|hwb|lab|lch|oklab|oklch|color)\(from\b": "color: rgb(from red r g b)",
        r"@scope|@starting-style|@position-try|@container[^{]*style\(": "@scope (.a) {}",
        r"anchor-name|position-anchor|position-area|::details-content": "anchor-name: --a",
        r":open\b|:state\(": "details:open {}",
        r"(?<![-\w])(round|mod|rem|abs|sign|calc-size)\(": "width: round(1px, 2px)",
        r"(?m)^(?!.*-webkit-backdrop-filter).*backdrop-filter": "backdrop-filter: blur(1px)",
        r"(?m)^(?!.*-webkit-box-decoration-break).*box-decoration-break": "box-decoration-break: clone",
    },
    "static/js/*.js": {
        r"\.(showPopover|hidePopover|togglePopover|checkVisibility|startViewTransition)\(": "a.showPopover()",
        r"(Object|Map)\.groupBy|Promise\.(withResolvers|try)|AbortSignal\.any": "Object.groupBy(a, b)",
        r"URL\.(canParse|parse)|RegExp\.escape|Iterator\.from|requestIdleCallback": "URL.canParse(a)",
        r"\.(union|intersection|difference|isSubsetOf|isSupersetOf|isDisjointFrom)\(": "a.union(b)",
        r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|forEach|reduce|toArray)\(": "a.keys().map(b)",
    },
    "templates/**/*.html": {r"<search\b|\b(commandfor|closedby)=": "<search>"},
}
RULES = [(files, pattern, sample) for files, rules in TOO_NEW.items() for pattern, sample in rules.items()]


@pytest.mark.parametrize(("files", "pattern", "sample"), RULES, ids=[sample for _files, _pattern, sample in RULES])
def test_nothing_needs_a_newer_browser_than_those_supported(files, pattern, sample):
    sources = {str(path): re.sub(r"(?s)/\*.*?\*/", "", path.read_text()) for path in ROOT.glob(files)}
    assert sources
    assert re.search(pattern, sample)
    assert {name: found[0] for name, text in sources.items() if (found := re.search(pattern, text))} == {}
