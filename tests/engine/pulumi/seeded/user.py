"""A user who follows a plan to the letter.

They know their program and its last commit, and can look at the cloud. They never see the list of edits.
"""

import re
import subprocess
from collections.abc import Callable
from copy import deepcopy

from lab.cloud import Json, open_cloud
from lab.user import INPUT, segments
from seeds import Failed

from .history import Program
from .stack import Stack

UNKNOWN_ID = re.compile("(?<=')[^' ]*<[^>]+>[^']*(?='$)")
NAME = "`([^`]+)`"


class User:
    def __init__(self, stack: Stack, committed: Program, edited: Program) -> None:
        self.stack, self.committed, self.edited = stack, committed, edited
        self.program = deepcopy(edited)
        # The program of which the plan speaks.
        self.diagnosed = edited
        self.findings: list[Json] = []
        # Where the plan left it to them to work something out.
        self.left_to_them: list[str] = []
        # What they do for a sentence without code. Each action gets the names in the sentence.
        self.instructions: dict[str, Callable[..., None]] = {
            "Look up in the commit what became of": self.look_up,
            "Put the declaration of": self.declare_again,
            "The run stopped early. If the parent": self.restore_parents,
            "Declare the provider": self.restore_provider,
            "Undo what took": self.use_default_provider,
            "Pass the provider": self.pass_provider,
            "Look in the cloud": self.look_in_cloud,
            "Delete the object that this run made": self.delete_unrecorded,
            # They take the other way, which is to keep it.
            "If you did mean to remove": lambda *_: None,
            # Nothing outside the stack uses its objects, and nothing is wrong with the cloud.
            "Check that nothing still uses the old copy|Fix whatever ": lambda *_: None,
        }

    def read(self, report: Json) -> None:
        self.diagnosed, self.findings = deepcopy(self.program), report["findings"]

    def means(self, removed: str) -> bool:
        """Whether they want the entry with this URN to go, or its object is gone anyway."""
        handle = self.program.handles().get(removed) or self.committed.handles().get(removed)
        if handle not in self.program.resources:
            return True
        owners = self.stack.owners()
        return removed in self.program.handles() and not owners.get(removed, owners.get(self.committed.urn(handle)))

    def follow(self, item: Json) -> None:
        for step in item["steps"]:
            if step.get("language") == "sh":
                self.run(step["code"])
            elif "resource" in step:
                self.paste(step)
            else:
                self.by_hand(step["text"])
        if not item["steps"]:
            raise Failed("step", f"“{item['title']}” has no steps")

    def run(self, command: str) -> None:
        stack = self.stack
        stack.write(self.program)
        if UNKNOWN_ID.search(command):
            [made] = stack.unrecorded().values()
            command = UNKNOWN_ID.sub(made["id"], command)
        env = stack.env | {"PULUMI_SKIP_CONFIRMATIONS": "true", "PULUMI_STACK": stack.stack}
        shell = ["sh", "-ec", command]
        done = subprocess.run(shell, cwd=stack.project, env=env, text=True, capture_output=True, input="")
        if done.returncode:
            raise Failed("step", f"`{command}` fails:\n{done.stdout[-1000:]}{done.stderr[-1000:]}")
        self.program.config = stack.config()

    def paste(self, step: Json) -> None:
        handle = self.diagnosed.handles().get(step["resource"])
        if not handle:
            raise Failed("step", f"it edits {step['resource']}, which the program does not declare")
        change = INPUT.match(step["text"])
        if "code" not in step:
            raise Failed("step", f"it has no code: {step}")
        snippet = {"code": step["code"]} | ({"path": segments(change[2])} if change else {})
        self.program[handle].setdefault("snippets", []).append(snippet)

    def by_hand(self, text: str) -> None:
        for pattern, action in self.instructions.items():
            if match := re.match(pattern, text):
                return action(text, *re.findall(NAME, text[match.end() :]))
        raise Failed("step", f"the user does not know how to follow: {text}")

    def called(self, name: str, *programs: Program) -> str:
        for program in programs:
            for handle in program.resources:
                if program.name(handle) == name:
                    return handle
        raise Failed("step", f"no resource is called {name}")

    def look_up(self, text: str, *_: str) -> None:
        self.left_to_them.append(text)
        deleted = re.sub(r" \(inside `[^`]*`\)", "", text.partition(": ")[0])
        handles = {self.called(name, self.committed) for name in re.findall(NAME, deleted)}
        if deleted.endswith(" more"):
            # The report's list of changes has the others of that type.
            kinds = {self.committed[handle]["type"] for handle in handles}
            handles |= {each for each in self.unmatched() if self.committed[each]["type"] in kinds}
        for handle in handles:
            if handle in self.program.resources:
                alias = f"opts=pulumi.ResourceOptions(aliases=[{self.committed.urn(handle)!r}])"
                self.program[handle].setdefault("snippets", []).append({"code": alias})

    def unmatched(self) -> set[str]:
        urns = {urn for finding in self.findings if not finding.get("pairs") for urn in finding["resources"]}
        urns -= self.diagnosed.handles().keys()
        return {handle for urn, handle in self.committed.handles().items() if urn in urns}

    def look_in_cloud(self, text: str, *_: str) -> None:
        other_way = re.search("If it is there, follow “(.*)” instead", text)
        if other_way and self.stack.unrecorded():
            fixes = [fix for finding in self.findings for fix in finding["fixes"]]
            self.follow(next(fix for fix in fixes if fix["title"] == other_way[1]))

    def delete_unrecorded(self, *_: str) -> None:
        [mark] = self.stack.unrecorded()
        with open_cloud(self.stack.cloud) as cloud:
            cloud["objects"] = [each for each in cloud["objects"] if each["birth"] != mark]

    def declare_again(self, _: str, name: str) -> None:
        """With what is inside it, and what it mentions."""
        handle = self.called(name, self.committed)
        if handle in self.edited.resources:
            if self.left_to_them:
                return
            raise Failed("step", f"{name} is taken for removed, but is declared as {self.program.name(handle)}")
        if set(self.committed.lineage(handle)[1:]) - self.program.resources.keys():
            raise Failed("step", f"{name} is to be declared as it was, but not the component that held it")
        wanted = {each for each in self.committed.resources if handle in self.committed.lineage(each)}
        while missing := wanted - self.program.resources.keys():
            for each in missing:
                self.program.resources[each] = deepcopy(self.committed[each])
                wanted |= self.committed.needs(each)

    def restore_parents(self, _: str, name: str) -> None:
        lineage = self.committed.lineage(self.called(name, self.committed))
        if gone := [each for each in lineage if each not in self.program.resources]:
            self.declare_again(_, self.committed.name(gone[-1]))

    def restore_provider(self, _: str, name: str) -> None:
        handle = self.called(name, self.committed)
        self.program.resources[handle] = deepcopy(self.committed[handle])

    def use_default_provider(self, _: str, name: str, *_options: str) -> None:
        handle = self.called(name, self.diagnosed)
        for option in ("provider", "parent"):
            for each in self.program.lineage(handle):
                was = self.committed[each].get(option)
                if self.program.provider(handle) and (not was or was in self.program.resources):
                    self.program.set_option(each, option, was)

    def pass_provider(self, _: str, provider: str, name: str) -> None:
        handle = self.called(provider, self.diagnosed, self.committed)
        self.program.set_option(self.called(name, self.diagnosed), "provider", handle)
