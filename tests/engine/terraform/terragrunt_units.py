"""Records Terragrunt over units that share their addresses: `record-units FOLDER`."""

import json
import sys
import tempfile
from pathlib import Path

from tofu_project import Project

NEUTRAL_PATH = "/home/dev/infra"
MODULE = """
variable "size" { default = "small" }
variable "length" { default = 2 }
variable "hooks" { default = 2 }
variable "note" { default = "first" }

resource "random_pet" "name" {
  length = var.length
}

resource "terraform_data" "db" {
  input = var.size
  lifecycle {
    precondition {
      condition     = var.size != "huge"
      error_message = "This size is not on offer."
    }
  }
}

resource "null_resource" "hook" {
  count    = var.hooks
  triggers = { name = random_pet.name.id }
}

output "note" {
  value = var.note
}
"""
# The inputs that each unit is planned with, after an apply with none.
CHANGES: dict[str, dict[str, object]] = {
    "dev": {},
    "docs": {"note": "second"},
    "staging": {"size": "large"},
    "prod/eu": {"length": 3},
    "prod/us": {"hooks": 1},
    "sandbox": {"size": "huge"},
}
# Units that start together race for the shared provider cache.
RUN = "terragrunt run --all --non-interactive --parallelism 8 --no-auto-provider-cache-dir"
LOGS = {
    "run.log": "--no-color -- plan",
    "formats/coloured.log": "-- plan",
    "formats/json.log": "--no-color --log-format json -- plan",
    "formats/key-value.log": "--no-color --log-format key-value -- plan",
    "formats/streams.log": "--no-color -- plan -json",
}


class Units:
    def __init__(self, top: Path, out: Path) -> None:
        self.top, self.out, self.project = top, out, Project(top)
        mirror = f'provider_installation {{\n  filesystem_mirror {{ path = "{self.project.mirror}" }}\n}}\n'
        (top / "cli.tfrc").write_text(mirror)

    def write(self, unit: str, inputs: dict[str, object], more: str = "") -> None:
        folder = self.project.folder / unit
        folder.mkdir(parents=True, exist_ok=True)
        state = self.top / "states" / unit / "terraform.tfstate"
        backend = f'\nterraform {{\n  backend "local" {{ path = "{state}" }}\n}}\n'
        (folder / "main.tf").write_text(MODULE + backend)
        (folder / "terragrunt.hcl").write_text(f"inputs = {json.dumps(inputs)}\n{more}")

    def save(self, name: str, text: str) -> None:
        for path in (self.project.folder, self.top):
            text = text.replace(str(path), NEUTRAL_PATH)
        (self.out / name).parent.mkdir(parents=True, exist_ok=True)
        (self.out / name).write_text(text)

    def record(self, name: str, command: str) -> None:
        self.save(name, self.project.shell(f"{command} 2>&1", check=False))

    def record_alone(self, unit: str) -> None:
        """What OpenTofu prints for this unit without Terragrunt, and the plan that it saves."""
        flags = " ".join(f"-var {name}={value}" for name, value in CHANGES[unit].items())
        tofu = f"tofu -chdir={unit}"
        self.project.shell(f"{tofu} init")
        self.record(f"alone/{unit}.txt", f"{tofu} plan -no-color -out=tfplan {flags}")
        self.record(f"plans/{unit}/tfplan.json", f"{tofu} show -json tfplan")


def main() -> None:
    out = Path(sys.argv[1])
    with tempfile.TemporaryDirectory(prefix="terragrunt-lab-") as top:
        units = Units(Path(top), out)
        for unit in CHANGES:
            units.write(unit, {})
        units.project.shell(f"{RUN} -- apply")
        for unit, inputs in CHANGES.items():
            units.write(unit, inputs)
        for name, arguments in LOGS.items():
            units.record(name, f"{RUN} {arguments}")
        for unit in CHANGES:
            units.record_alone(unit)

        # Two units in which OpenTofu never plans: one waits for a unit that fails, and the other's hook fails.
        units.write("reports", {}, 'dependencies {\n  paths = ["../sandbox"]\n}\n')
        hook = 'before_hook "check" {\n    commands = ["plan"]\n    execute  = ["false"]\n  }'
        units.write("audit", {}, f"terraform {{\n  {hook}\n}}\n")
        units.record("formats/stopped.log", f"{RUN} --no-color --summary-per-unit -- plan")


if __name__ == "__main__":
    main()
