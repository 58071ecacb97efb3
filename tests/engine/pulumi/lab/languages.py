"""Checks blocks of options in the languages whose SDK or language host is not at hand.

TypeScript is type-checked against the real SDK. Go, C# and Java are compiled and run against the declarations in
stand-ins/, and YAML is parsed; each must come to the same options as the Python that the engine accepted.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml

from lab.cloud import Json
from lab.engine import HOME, OFFLINE, LabError

LANGUAGES = ("python", "typescript", "go", "csharp", "java", "yaml")
STAND_INS = HOME / "lab" / "stand-ins"


@dataclass(frozen=True)
class Sample:
    urn: str
    code: dict[str, str]


def run(folder: Path, *command: str | Path) -> str:
    env = os.environ | OFFLINE | {"HOME": str(folder), "GOCACHE": str(folder / "cache")}
    done = subprocess.run(command, cwd=folder, env=env, text=True, capture_output=True)
    if done.returncode:
        raise LabError(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def fill(folder: Path, stand_in: str, name: str, statements: list[str]) -> None:
    (folder / name).write_text((STAND_INS / stand_in).read_text().replace("// SNIPPETS", "\n".join(statements)))


def printed(output: str) -> list[Json]:
    return [json.loads(line) for line in output.splitlines()]


def go(folder: Path, codes: list[str]) -> list[Json]:
    (folder / "go.mod").write_text("module snippets\n\ngo 1.18\n")
    (folder / "pulumi").mkdir()
    shutil.copy(STAND_INS / "pulumi.go", folder / "pulumi")
    calls = "".join(f"pulumi.Show(\n{code}\n)\n" for code in codes)
    main = f'package main\nimport "snippets/pulumi"\nvar ctx pulumi.Context\nfunc main() {{\n{calls}}}\n'
    (folder / "main.go").write_text(main)
    return printed(run(folder, "go", "run", "."))


def csharp(folder: Path, codes: list[str]) -> list[Json]:
    fill(folder, "Snippets.cs", "Snippets.cs", [f"Show({code});" for code in codes])
    return printed(run(folder, "pwsh", "-NoProfile", "-Command", "Add-Type -Path Snippets.cs; [Snippets]::Run()"))


def java(folder: Path, codes: list[str]) -> list[Json]:
    fill(folder, "Deployment.java", "Deployment.java", [f"System.out.println({code});" for code in codes])
    run(folder, "javac", "-encoding", "UTF-8", "-d", ".", "Deployment.java")
    return printed(run(folder, "java", "com.pulumi.deployment.Deployment"))


def pulumi_yaml(_folder: Path, codes: list[str]) -> list[Json]:
    def expand(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: expand(member) for key, member in value.items()}
        if isinstance(value, str):
            return re.sub(r"\$[${]", lambda mark: "$" if mark[0] == "$$" else "<reference>", value)
        return [expand(item) for item in value] if isinstance(value, list) else value

    return [expand(yaml.safe_load(code)["options"]) for code in codes]


def python(code: str) -> Json:
    def camel(**arguments: Any) -> Json:
        return {re.sub("_(.?)", lambda gap: gap[1].upper(), name): value for name, value in arguments.items()}

    def alias(**parts: Any) -> Json:
        return camel(**parts) | ({"noParent": True} if parts.get("parent", "") is None else {})

    sdk = SimpleNamespace(ResourceOptions=camel, Alias=alias, ROOT_STACK_RESOURCE=None, get_stack=lambda: "dev")
    return dict(eval(f"dict({code})", {"pulumi": sdk})["opts"])


def old_urn(urn: str, alias: str | Json) -> str:
    """What the engine makes of an alias on the resource `urn`."""
    if isinstance(alias, str) or alias.get("urn"):
        return alias if isinstance(alias, str) else str(alias["urn"])
    stack, project, chain, name = urn.split("::", 3)
    ancestors, _, kind = chain.rpartition("$")
    if alias.get("parent"):
        stack, project, ancestors, _ = alias["parent"].split("::", 3)
    elif alias.get("noParent") or not ancestors:
        project, ancestors = alias.get("project") or project, ""
    chain = "$".join(filter(None, [ancestors, alias.get("type") or kind]))
    return "::".join([stack, project, chain, alias.get("name") or name])


def meaning(urn: str, options: Json) -> Json:
    resolved = options | {"aliases": [old_urn(urn, alias) for alias in options.get("aliases") or []]}
    return {name: value for name, value in resolved.items() if value not in (None, [])}


def type_check(folder: Path, codes: list[str]) -> None:
    modules = Path(os.environ["NODE_PATH"])
    (folder / "node_modules").symlink_to(modules)
    lines = [f"export const options{n}: pulumi.CustomResourceOptions = {code};" for n, code in enumerate(codes)]
    (folder / "snippets.ts").write_text("\n".join(['import * as pulumi from "@pulumi/pulumi";', *lines]))
    flags = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "nodenext"]
    run(folder, modules / ".bin" / "tsc", *flags, "snippets.ts")


EVALUATORS: dict[str, Callable[[Path, list[str]], list[Json]]] = {
    "go": go,
    "csharp": csharp,
    "java": java,
    "yaml": pulumi_yaml,
}
CHECKED = ("typescript", *EVALUATORS)


def check(language: str, samples: list[Sample]) -> None:
    codes = [sample.code[language] for sample in samples]
    with tempfile.TemporaryDirectory(prefix="pulumi-snippets-") as folder:
        if language == "typescript":
            return type_check(Path(folder), codes)
        results = EVALUATORS[language](Path(folder), codes)
    for sample, result in zip(samples, results, strict=True):
        got, wanted = meaning(sample.urn, result), meaning(sample.urn, python(sample.code["python"]))
        if got != wanted:
            raise LabError(f"{sample.code[language]}\nmeans {got}\nand not {wanted}")
