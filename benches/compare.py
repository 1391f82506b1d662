#!/usr/bin/env python3
"""Runs dicecalc and its peers side by side, and prints the ratios and peak memory as Markdown.

The first run installs the peers from PyPI and crates.io into target/bench. Needs GNU time.
"""
import argparse
import statistics
import subprocess
import sys
from pathlib import Path

from measure import ROOT, SCRATCH, build, print_row, run_with_peak, seconds, shown

PEERS = ROOT / "benches" / "peers"
PYTHON = SCRATCH / "venv" / "bin" / "python"
# A second manifest in the repository would make `cargo install --git` ask which package is meant.
XDY_MANIFEST = """
package = { name = "xdy-peer", edition = "2024" }
bin = [{ name = "xdy-peer", path = "../../../benches/peers/xdy_odds.rs" }]
dependencies = { xdy = "=0.14.1" }
profile.release = { lto = true, codegen-units = 1 }
[workspace]
"""


def install_peers():
    if not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", SCRATCH / "venv"], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check",
                    "icepool==2.1.3", "stormpy==2.0.0"], check=True)
    (SCRATCH / "xdy").mkdir(exist_ok=True)
    (SCRATCH / "xdy" / "Cargo.toml").write_text(XDY_MANIFEST, encoding="utf-8")
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=SCRATCH / "xdy", check=True)


def storm_seconds(command):
    return float(subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1].split()[0])


def contests(baselines):
    """Our arguments, the peer's name and command, how to time it, and the ratio aimed for."""
    if baselines:
        simulate, words = [PYTHON, baselines / "simulate.py", "4"], [PYTHON, baselines / "word_table.py", "20000"]
        yield "monopoly --sides 4", "simulate.py", simulate, seconds, 25
        yield "monopoly --sides 4 --exact", "simulate.py", simulate, seconds, 0.1
        per_roll = lambda command: 100 * seconds(command)
        yield "monopoly --sides 4 --simulate 10000000", "simulate.py, scaled to as many rolls", simulate, per_roll, 100
        yield "ochinchin --max 20000", "word_table.py", words, seconds, 30
    storm = [PYTHON, PEERS / "storm_long_run.py"]
    yield "monopoly --sides 4", "Storm, in doubles", [*storm, "4", "float"], storm_seconds, 100
    yield "monopoly --deck random --exact", "Storm, exact", [*storm, "6", "exact"], storm_seconds, 30
    for ours, theirs in [("1000d6", "1000D6"), ("100d100", "100D100"), ("100d20kh50", "100D20 drop lowest 50"),
                         ("50d100kh25", "50D100 drop lowest 25")]:
        yield f"odds {ours}", "xdy", [SCRATCH / "xdy/target/release/xdy-peer", theirs], seconds, 20
    for ours, theirs in [("10d10!!kh5 --depth 10", "explode"), ("largest_set(30d10)", "set"),
                         ("longest_straight(20d12)", "straight")]:
        yield f"odds {ours}", "Icepool", [PYTHON, PEERS / "icepool_odds.py", theirs], seconds, 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baselines", type=Path, help="a folder with simulate.py and word_table.py")
    parser.add_argument("--only", default="", help="run the rows whose command or peer holds this text")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    dicecalc = build()
    install_peers()
    print_row("command", "time", "memory", "against", "its time", "its memory", "times as fast", "aim")
    print_row(*["---"] * 8)
    for arguments, peer, command, time_peer, aim in contests(options.baselines):
        if options.only not in f"{arguments} {peer}":
            continue
        ours = dicecalc(*arguments.split())
        # Taking turns lets a noisy machine slow both sides alike.
        rounds = [(seconds(ours), time_peer(command)) for _ in range(options.rounds)]
        own, other = (statistics.median(side) for side in zip(*rounds))
        ratio = statistics.median(other / own for own, other in rounds)
        peaks = [f"{run_with_peak(side)[2]:.0f} MB" for side in (ours, command)]
        print_row(f"`{arguments}`", shown(own), peaks[0], peer, shown(other), peaks[1],
                  f"{ratio:.3g}" if ratio < 100 else f"{ratio:.0f}", f"{aim}{'' if ratio >= aim else ', missed'}")


if __name__ == "__main__":
    main()
