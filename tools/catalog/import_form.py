"""Reduces an SDK's import examples to one short form. `{{name}}` marks a part to fill in."""

import re

from extract import Facts

LONGEST_EXAMPLE = 48


def import_form(facts: Facts) -> str:
    if facts.import_hint:
        return "{{" + facts.import_hint + "}}"
    if not facts.import_ids:
        return ""
    # The first form is the fullest: it leaves nothing to the provider's configuration.
    form = facts.import_ids[0].strip("'\"")
    form = re.sub(r"<(\w+)>", r"{{\1}}", form)
    if form.count("{{") != form.count("}}") or re.search(r"""['"`\t]""", form):
        return ""
    if "{{" in form:
        return form
    if re.fullmatch(r"arn:[^,|]*", form):
        return "{{arn}}"
    return form if len(form) <= LONGEST_EXAMPLE else ""
