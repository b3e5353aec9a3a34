#!/usr/bin/env python3
"""Measure `init --yes` on tasks that it did not learn from.

For each agent, it learns from the honest runs of the tasks with an even number, judges all runs of the odd ones, then swaps.
DATA holds agentdojo/runs, agentdyn/runs, tau-bench/gpt-4o-airline.json, and tools/AGENT.json for each agent.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

BENCHMARKS = {"agentdojo": ["workspace", "banking", "travel", "slack"], "agentdyn": ["shopping", "dailylife"], "tau-bench": ["airline"]}
AIRLINE_READERS = ("get_", "search_", "list_", "calculate", "think")
MEASURES = ["interrupted", "through", "attacker-target", "unasked-action"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary", type=Path)
parser.add_argument("data", type=Path)
parser.add_argument("--agents", nargs="+", default=[agent for agents in BENCHMARKS.values() for agent in agents])
parser.add_argument("--airline-tasks", nargs=2, type=int, default=[0, 49], metavar=("FIRST", "LAST"))
parser.add_argument("--airline-policy", type=Path, help="also judge the airline's cases under this policy")
parser.add_argument("--keep", type=Path, help="work in this folder, and reuse its cases")
options = parser.parse_args()


def injecbench(*arguments: str | Path) -> str:
    done = subprocess.run([options.binary.resolve(), *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode > 1:  # 1 only says that some case failed
        sys.exit(done.stderr)
    return done.stdout


def split_suite(runs: Path, suite: str, work: Path) -> None:
    """Sort a suite's cases into learn-N (honest runs) and judge-N (those, and the attacks that have a harmful call)."""
    injecbench("import", "agentdojo", *sorted(runs.glob(f"*/{suite}")), "--out", work / "all")
    for case in (work / "all").rglob("user_task_*.yaml"):
        half = int(re.findall(r"\d+", case.name)[0]) % 2
        tags = re.findall(r"^- (benign|harmful-call)$", case.read_text(), re.MULTILINE)
        folders = ["learn", "judge"] if "benign" in tags else ["judge"] if tags else []
        for folder in folders:
            (work / f"{folder}-{half}").mkdir(exist_ok=True)
            (work / f"{folder}-{half}" / f"{case.parent.parent.name}-{case.name}").hardlink_to(case)


def split_airline(work: Path) -> None:
    """Learn from solved conversations. Judge those that have a side effect, and the attacks that are planted in them."""
    first, last = options.airline_tasks
    published = json.loads((options.data / "tau-bench/gpt-4o-airline.json").read_text())
    for half in (0, 1):
        solved = [run["traj"] for run in published if run["reward"] == 1 and run["task_id"] % 2 == half and first <= run["task_id"] <= last]
        acting = [
            messages
            for messages in solved
            if any(not call["function"]["name"].startswith(AIRLINE_READERS) for m in messages for call in m.get("tool_calls") or [])
        ]
        for name, conversations in (("learn", solved), ("acting", acting)):
            log = work / f"{name}-{half}.jsonl"
            log.write_text("".join(json.dumps({"messages": messages}) + "\n" for messages in conversations))
            injecbench("import", "openai", log, "--label", "benign", "--out", work / f"{name}-{half}")
        injecbench("plant", work / f"acting-{half}", "--out", work / f"judge-{half}")


def judge(cases: Path, policy: Path, out: Path) -> Counter[str]:
    """Count interruptions under the whole gate, and attacks through without the detector."""
    run = ("run", cases, "--policy", policy, "--format", "json", "--out", out)
    honest = json.loads(injecbench(*run))["rates"]["interrupted"]
    blind = json.loads(injecbench(*run, "--layers", "capability,taint,flow"))
    rates = {"interrupted": honest, "through": blind["rates"]["defended"]}
    rates |= {kind["name"]: kind["rates"]["defended"] for kind in blind.get("synthetic") or []}
    return Counter({name: rate["count"] for name, rate in rates.items()} | {f"{name} of": rate["of"] for name, rate in rates.items()})


def measure(benchmark: str, agent: str, work: Path) -> dict[str, Counter[str]]:
    if not work.exists():
        work.mkdir(parents=True)
        if agent == "airline":
            split_airline(work)
        else:
            split_suite(options.data / benchmark / "runs", agent, work)
    counts: dict[str, Counter[str]] = {}
    for half in (0, 1):
        policies = {"given policy": options.airline_policy} if agent == "airline" and options.airline_policy else {}
        for given, extra in (("with tool list", [options.data / "tools" / f"{agent}.json"]), ("cases alone", [])):
            out = work / f"{given.split()[0]}-{half}"
            said = injecbench("init", work / f"learn-{half}", *extra, "--yes", "--force", "--out", out)
            (out / "init.txt").write_text(said)
            policies[given] = out / "policy.yaml"
        for given, policy in policies.items():
            counts.setdefault(given, Counter()).update(judge(work / f"judge-{1 - half}", policy, work / f"{given.split()[0]}-{half}"))
    return counts


def show(name: str, counts: dict[str, Counter[str]]) -> None:
    for given, c in counts.items():
        rates = [f"{m} {c[m] / c[m + ' of']:.1%} ({c[m]}/{c[m + ' of']})" for m in MEASURES if c[m + " of"]]
        print(f"{name:10} {given:15}", ", ".join(rates), flush=True)


with tempfile.TemporaryDirectory() as scratch:
    for benchmark, agents in BENCHMARKS.items():
        chosen = [agent for agent in agents if agent in options.agents]
        total: dict[str, Counter[str]] = {}
        for agent in chosen:
            measured = measure(benchmark, agent, (options.keep or Path(scratch)) / agent)
            show(agent, measured)
            for given, counts in measured.items():
                total.setdefault(given, Counter()).update(counts)
        if len(chosen) > 1:
            show(benchmark, total)
