"""Writes the program in Pulumi YAML, which cannot declare a component of its own."""

import json
import textwrap
from typing import Any

import yaml

from lab.cloud import Json
from lab.engine import Lab
from lab.languages.listing import Declaration, Pasted, Reference, Secret, Template, declarations, variable


def template(part: str | Reference) -> str:
    return part.replace("$", "$$") if isinstance(part, str) else f"${{{variable(part.handle)}.{'.'.join(part.path)}}}"


def member(key: str, value: Any) -> str:
    return value.code if isinstance(value, Pasted) and value.argument else f"{expression(key)}: {expression(value)}"


def expression(value: Any) -> str:
    match value:
        case Pasted(code):
            return code
        case Secret(hidden):
            return f'{{"fn::secret": {expression(hidden)}}}'
        case str() | Reference():
            return expression(Template([value]))
        case Template(parts):
            return str(yaml.safe_dump("".join(map(template, parts)), default_style='"', width=1 << 30)).strip()
        case list():
            return f"[{', '.join(map(expression, value))}]"
        case dict():
            return f"{{{', '.join(member(*pair) for pair in value.items())}}}"
    return json.dumps(value)


def resource(handle: str) -> Pasted:
    return Pasted(f'"${{{variable(handle)}}}"', None)


def alias(parts: Json) -> Json:
    names = {key: text for key, text in parts.items() if key != "parent"}
    if "parent" not in parts:
        return names
    return names | ({"parent": resource(parts["parent"])} if parts["parent"] else {"noParent": True})


def option(name: str, value: Any) -> str:
    match name:
        case "parent" | "provider":
            value = resource(value)
        case "dependsOn":
            value = [resource(handle) for handle in value]
        case "aliases":
            value = [alias(parts) for parts in value]
    return member("additionalSecretOutputs" if name == "secretOutputs" else name, value)


def block(each: Declaration) -> str:
    pasted = [code.removeprefix("options:\n") for code in each.pasted_options]
    replaced = {name for code in pasted for name in yaml.safe_load(code)}
    own = each.options | {"version": each.version}
    lines = [member("type", each.type), member("name", each.name), member("properties", each.inputs), "options:"]
    lines += [f"  {option(name, value)}" for name, value in own.items() if name not in replaced]
    return f"{variable(each.handle)}:\n" + textwrap.indent("\n".join(lines + pasted), "  ")


def write(lab: Lab) -> None:
    listed, project = declarations(lab), lab.project / "Pulumi.yaml"
    resources = textwrap.indent("\n".join(map(block, listed)) or "{}", "  ")
    project.write_text(project.read_text().replace("runtime: python", f"runtime: yaml\nresources:\n{resources}"))
    # YAML checks each property against the provider's schema, which the CLI keeps beside the plugin.
    (lab.root / "properties.json").write_text(json.dumps([n for each in listed for n in (*each.inputs, *each.outputs)]))
    for kept in (lab.root / "home").rglob("schema-*.json"):
        kept.unlink()
