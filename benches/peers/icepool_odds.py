"""The Icepool side of the comparison: prints one distribution as CSV. Usage: icepool_odds.py NAME"""
import sys

from icepool import d

ROLLS = {
    "explode": lambda: d(10).explode(depth=10).highest(10, 5),
    "set": lambda: d(10).pool(30).largest_count(),
    "straight": lambda: d(12).pool(20).largest_straight(),
}

die = ROLLS[sys.argv[1]]()
for outcome, ways in die.items():
    print(outcome, ways / die.denominator(), sep=",")
