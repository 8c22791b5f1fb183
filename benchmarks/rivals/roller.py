"""For each `[notation, count]`, answers with the CPU seconds that d20 takes for one roll."""

import json
import sys
import time

import d20

for line in sys.stdin:
    notation, count = json.loads(line)
    started = time.process_time()
    totals = [d20.roll(notation).total for _ in range(count)]
    print((time.process_time() - started) / len(totals), flush=True)
