"""`python -m benchmarks [SUITE…]` prints each suite's table as Markdown."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.suites import SUITES

if __name__ == "__main__":
    names = sys.argv[1:] or ["peer"]
    if not set(names) <= SUITES.keys():
        sys.exit(f"the suites are: {', '.join(SUITES)}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEMLINT_CACHE_DIR"] = os.path.join(folder, "cache")
        # An installed package has its bytecode compiled.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        bench = Bench(Path(folder))
        for name in names:
            print(f"\n## {name}\n")
            for number, row in enumerate(SUITES[name](bench)):
                print(
                    f"| {' | '.join(row)} |" + (f"\n{'|---' * len(row)}|" if number == 0 else ""), flush=True
                )
