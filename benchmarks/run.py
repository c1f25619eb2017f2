"""Time Affray beside its baselines, in one run: python3 run.py python benchmarks/run.py [NAME...]"""

import sys

import campaign
import commands
import exact
import lab
import simulation
import table
import wide
from measure import describe_machine

BENCHMARKS = {
    benchmark.__name__: benchmark
    for module in (exact, simulation, commands, lab, campaign, table, wide)
    for benchmark in module.BENCHMARKS
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}")
    print(describe_machine())
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}")
        BENCHMARKS[name]()
