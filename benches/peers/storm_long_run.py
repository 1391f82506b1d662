"""The Storm side of the comparison: the default Monopoly chain, state by state.

Usage: storm_long_run.py SIDES float|exact
`float` solves the cycling decks in doubles, and `exact` the random decks in rationals. Prints the
seconds that Storm's solve of the jail square took, without building the model, and its answer.
"""
import sys
import time
from collections import Counter
from fractions import Fraction

import stormpy
from stormpy import datastructures, models

SIDES, EXACT = int(sys.argv[1]), sys.argv[2] == "exact"
NUMBER = stormpy.Rational if EXACT else float
JAIL = 10
STAY = [lambda square: square]


def goto(*squares):
    return [lambda _, target=target: target for target in squares]


def nearest(*squares):
    return [lambda square: min(squares, key=lambda target: (target - square) % 40)]


CHEST = goto(0, JAIL) + STAY * 14
CHANCE = (goto(0, JAIL, 11, 24, 39, 5) + nearest(5, 15, 25, 35) * 2 + nearest(12, 28)
          + [lambda square: square - 3] + STAY * 6)
DECKS = {2: 0, 17: 0, 33: 0, 7: 1, 22: 1, 36: 1}


def landings(square, tops, chance):
    if square not in DECKS:
        yield (JAIL if square == 30 else square), tops, chance
        return
    deck = DECKS[square]
    for card in range(16) if EXACT else [tops[deck]]:
        after = tops if EXACT else tops[:deck] + ((card + 1) % 16,) + tops[deck + 1:]
        target, share = (CHEST, CHANCE)[deck][card](square), chance / 16 if EXACT else chance
        yield from [(square, after, share)] if target == square else landings(target, after, share)


def successors(square, doubles, tops):
    chances, each = Counter(), (Fraction if EXACT else float)(1) / SIDES**2
    for first in range(1, SIDES + 1):
        for second in range(1, SIDES + 1):
            streak = doubles + 1 if first == second else 0
            ahead = JAIL if streak == 3 else (square + first + second) % 40
            for end, after, chance in landings(ahead, tops, each):
                chances[end, streak % 3, after] += chance
    return chances


states, numbers = [(0, 0, (0, 0))], {(0, 0, (0, 0)): 0}
matrix = datastructures.SparseMatrixBuilder[NUMBER]()
for row, state in enumerate(states):
    chances = successors(*state)
    for new in [successor for successor in chances if successor not in numbers]:
        numbers[new] = len(states)
        states.append(new)
    for successor in sorted(chances, key=numbers.get):
        chance = chances[successor]
        matrix.add_next_value(row, numbers[successor], NUMBER(str(chance)))

labels = models.StateLabeling(len(states))
for label, members in [("init", [0]), ("jail", [n for n, state in enumerate(states) if state[0] == JAIL])]:
    labels.add_label(label)
    labels.set_states(label, datastructures.BitVector(len(states), members))
parts = models.SparseModelComponents[NUMBER](matrix.build(), labels)
model = models.SparseDtmc[NUMBER](parts)
question = stormpy.parse_properties('LRA=? ["jail"]')[0]

start = time.perf_counter()
answer = stormpy.model_checking(model, question, only_initial_states=True)[0]
print(time.perf_counter() - start, answer)
