"""A user who follows a report to the letter: pastes each snippet and runs each command as it is given."""

import json
import re
import subprocess
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from lab.cloud import Json, merge
from lab.engine import SETTINGS, LabError, run_tool
from lab.languages.switch import run_in
from lab.scenario import Scenario

SHELLS = {"sh": ["sh", "-ec"], "powershell": ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]}
INSTALL = re.compile(r"(?:pip install|npm install|go get) .*pulumi[-/]([a-z-]+?)(?:==|>=|@\^?|/sdk.*@v)(\d+\.\d+\.\d+)")
SAVED = re.compile(r"> (\w+\.jsonl?)\b")
INPUT = re.compile(r"(Set|Remove) `(.+?)` (?:of|from the arguments of) ")


@dataclass(frozen=True)
class Dialect:
    language: str = "python"
    shell: str = "posix"


class Tool:
    """The whyreplace CLI, on the files of one scenario."""

    def __init__(self, cli: Path, folder: Path, files: dict[str, str]) -> None:
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        self.cli, self.files = cli, [folder / name for name in files]

    def call(self, verb: str, *flags: str | Path) -> str:
        done = subprocess.run([self.cli, verb, *self.files, *flags], text=True, capture_output=True)
        if done.returncode:
            raise LabError(f"whyreplace {verb} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def report(self, dialect: Dialect) -> Json:
        flags = ("--format", "json", "--language", dialect.language, "--shell", dialect.shell)
        return dict(json.loads(self.call("diagnose", *flags)))

    def kind_of(self, file: Path) -> str:
        """What a further file is taken for."""
        listed = json.loads(self.call("diagnose", file, "--format", "json"))["files"]
        return next((str(each["kind"]) for each in listed if each["name"].endswith(file.name)), "nothing")


class SupportDesk(Tool):
    """The same report by way of a bundle, support's quoted reply, and its translation."""

    def report(self, dialect: Dialect) -> Json:
        with tempfile.TemporaryDirectory() as folder:
            bundle, names = Path(folder, "bundle.json"), Path(folder, "names.tsv")
            self.call("share", "--out", bundle, "--names-out", names, "--language", dialect.language)
            support = Tool(self.cli, Path(folder, "support"), {"bundle.json": bundle.read_text()})
            reply = support.call("diagnose", "--format", "json", "--shell", dialect.shell)
            customer = Tool(self.cli, Path(folder, "customer"), {"reply.txt": textwrap.indent(reply, "> ")})
            return dict(json.loads(customer.call("translate", "--names", names)))


def segments(path: str) -> list[Any]:
    """The keys and indexes of a property path."""
    pieces = re.findall(r'\[(\d+)\]|\["(.*?)"\]|([^.\[]+)', path)
    return [int(index) if index else quoted or bare for index, quoted, bare in pieces]


class User:
    def __init__(self, scenario: Scenario, tool: Tool, dialect: Dialect, claim: Json) -> None:
        self.scenario, self.lab, self.tool, self.dialect = scenario, scenario.lab, tool, dialect
        self.program: Json = json.loads(json.dumps(scenario.current))  # a copy in which nothing is shared
        self.by_hand: list[Json | None] = list(claim.get("byHand", []))
        self.checks_files = "saves" in claim
        self.kinds_saved: set[str] = set()
        self.edits: set[str] = set()

    def follow(self, fix: Json) -> None:
        for step in fix["steps"]:
            if step.get("language") in SHELLS:
                if "repaired.json" in step["code"]:
                    self.repair(step["text"])
                self.run(step["language"], step["code"])
            elif "resource" in step:
                self.edit(step)
            elif self.by_hand:
                self.act(self.by_hand.pop(0) or {})

    def act(self, action: Json) -> None:
        """What the proof says that a step without code comes to: a patch to the program, and steps of the lab."""
        self.program = merge(self.program, action.get("patch", {}))
        for step in action.get("steps", []):
            self.save()
            self.scenario.step(step)

    def edit(self, step: Json) -> None:
        declaration = self.declaration(step["resource"])
        change = INPUT.match(step["text"])
        if change and change[1] == "Set" and step["language"] == "yaml" != self.dialect.language:
            holder, last = self.place(declaration, change[2])  # shown as data, for the user to write
            holder[last] = yaml.safe_load(step["code"])
        elif "code" in step:
            if step["language"] != self.dialect.language:
                raise LabError(f"a snippet is not in {self.dialect.language}: {step}")
            snippet = {"code": step["code"]} | ({"path": segments(change[2])} if change else {})
            declaration.setdefault("snippets", []).append(snippet)
        elif change and change[1] == "Remove":
            holder, last = self.place(declaration, change[2])
            del holder[last]
        else:
            raise LabError(f"a step names a declaration but no edit: {step}")

    def place(self, declaration: Json, path: str) -> tuple[Any, Any]:
        """What holds the input at this path, and its key there."""
        *way, last = segments(path)
        holder = declaration.setdefault("in", {})
        for key in way:
            holder = holder[key]
        return holder, last

    def declaration(self, urn: str) -> Json:
        for handle in self.program:
            if handle not in SETTINGS and self.scenario.urn(self.program, handle) == urn:
                declaration: Json = self.program[handle]
                return declaration
        raise LabError(f"a step edits {urn}, which the program does not declare")

    def repair(self, text: str) -> None:
        """With the edits that the step numbers, or else the default ones."""
        out, edits = self.lab.project / "repaired.json", re.search(r"`--edits ([\d,]+) --out", text)
        earlier = self.edits if "Add the edits of any other fix" in text else set()
        self.edits = earlier | set(edits[1].split(",") if edits else [])
        out.unlink(missing_ok=True)
        self.tool.call("repair", *(["--edits", ",".join(sorted(self.edits))] if self.edits else []), "--out", out)

    def run(self, shell: str, code: str) -> None:
        # The stand-in provider is in no registry.
        if install := INSTALL.match(code):
            self.program = merge(self.program, {"versions": {install[1]: install[2]}})
            return
        self.save()
        # The engine refuses a yes for a command that asks nothing.
        answers = {"PULUMI_SKIP_CONFIRMATIONS": json.dumps("--preview-only" not in code)}
        answers["PULUMI_STACK"] = self.lab.stack
        run_tool(*SHELLS[shell], code, folder=self.lab.project, env=self.lab.env | answers)
        if self.checks_files and (saved := SAVED.search(code)):
            self.kinds_saved.add(self.tool.kind_of(self.lab.project / saved[1]))
        if code.startswith("pulumi config"):
            settings = yaml.safe_load((self.lab.project / f"Pulumi.{self.lab.stack}.yaml").read_text())
            self.program["config"] = settings["config"]

    def save(self) -> None:
        """Make the edited program the one that the engine runs."""
        self.lab.use(self.program)
        run_in(self.dialect.language, self.lab)
