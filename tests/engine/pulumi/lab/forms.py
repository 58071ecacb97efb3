"""Records one change in every form that Pulumi prints, for the tests of the readers: `run forms FOLDER`."""

import fcntl
import os
import pty
import struct
import subprocess
import sys
import tempfile
import termios
from contextlib import suppress
from pathlib import Path

import yaml

from lab.engine import HOME, Lab
from lab.scenario import Scenario

SPEC = """
v1:
  project: shop
  exports: {region: us-east-1}
  app: {type: acme:web:Service}
  jobs: {type: aws:sqs/queue:Queue, parent: app, name: order jobs, in: {visibilityTimeoutSeconds: 30, tags: {team: a}}}
  role:
    type: aws:iam/role:Role
    parent: app
    in:
      assumeRolePolicy: {$json: {Statement: [{Effect: Allow, Action: "sts:AssumeRole"}]}}
      description: "one\\ntwo\\n"
  vpc: {type: aws:ec2/vpc:Vpc, in: {cidrBlock: 10.0.0.0/20, tags: {cost.center: "7"}}}
  private: {type: aws:ec2/subnet:Subnet, in: {vpcId: $(vpc.id), cidrBlock: 10.0.1.0/24}}
  images: {type: aws:ecr/repository:Repository, protect: true, in: {name: shop, tags: {a: b}}}
  logs: {type: aws:cloudwatch/logGroup:LogGroup, in: {name: /shop/api}}
  key: {type: aws:ssm/parameter:Parameter, in: {type: String, value: {$secret: first-made-up-value}}}
v2:
  jobs: {in: {visibilityTimeoutSeconds: 60, tags: {team: null, owner: 'b => "c"'}}}
  role:
    in:
      assumeRolePolicy: {$json: {Statement: [{Effect: Deny, Action: "sts:AssumeRole"}]}}
      description: "one\\n2\\n"
  vpc: {in: {cidrBlock: 10.0.0.0/16, tags: {cost.center: "8"}}}
  images: {in: {tags: null}}
  logs: {name: api-logs}
  key: {in: {value: {$secret: second-made-up-value}}}
"""
UP = ("up", "--yes", "--skip-preview")
PIPED = {
    "export.json": ("stack", "export"),
    "preview.json": ("preview", "--json"),
    "preview.txt": ("preview",),
    "preview-diff.txt": ("preview", "--diff"),
    "preview-steps.txt": ("preview", "--diff", "--show-replacement-steps", "--show-sames"),
    "up.txt": UP,
    "up-diff.txt": (*UP, "--diff"),
}
TERMINAL = {"preview-terminal.txt": ("preview",), "up-terminal.txt": UP}
DRIFTED = {
    "refresh.txt": ("refresh", "--yes"),
    "refresh-diff.txt": ("refresh", "--yes", "--skip-preview", "--diff"),
    "preview-refresh.txt": ("preview", "--refresh", "--diff"),
}


def on_terminal(lab: Lab, args: tuple[str, ...]) -> str:
    """Every byte that a terminal is sent, colours and redrawn frames included."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))
    env, sent = lab.env | {"TERM": "xterm"}, b""
    command = ["pulumi", *args, "--stack", lab.stack]
    with subprocess.Popen(command, cwd=lab.project, env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 1 << 16):
                sent += chunk
    return sent.decode()


def main() -> None:
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="pulumi-lab-") as root:
        lab = Lab(Path(root), yaml.safe_load((HOME / "catalog.yaml").read_text()))
        scenario = Scenario(lab, yaml.safe_load(SPEC))

        def record(commands: dict[str, tuple[str, ...]]) -> None:
            for name, args in commands.items():
                with lab.trial():
                    text = on_terminal(lab, args) if name in TERMINAL else lab.run(*args, merged=True).stdout
                (out / name).write_text(scenario.neutral(text))

        scenario.step({"up": "v1"})
        lab.use(scenario.programs["v2"])
        record(PIPED | TERMINAL)
        lab.use(scenario.programs["v1"])
        scenario.step({"drift": "v1.jobs", "set": {"visibilityTimeoutSeconds": 45}})
        scenario.step({"drift": "v1.logs", "gone": True})
        record(DRIFTED)


if __name__ == "__main__":
    main()
