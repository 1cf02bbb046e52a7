"""A seeded table of choices by crossed speakers and verbs, for regression."""

import csv
import math
import random


def choices(count=400, seed=1):
    # Only `random()` is promised to give the same numbers in every Python.
    draw = random.Random(seed).random

    def normal():
        return sum(draw() for _ in range(12)) - 6

    speakers, verbs = [0.8 * normal() for _ in range(20)], [1.1 * normal() for _ in range(12)]
    rows = []
    for _ in range(count):
        speaker, verb, length = int(20 * draw()), int(12 * draw()), 1 + int(9 * draw())
        pronoun, genre = draw() < 0.4, int(3 * draw())
        sum_ = speakers[speaker] + verbs[verb] + 0.3 * length - 1.2 * pronoun + 0.4 * genre - 1.5
        rows.append(
            {
                "that": "present" if draw() < 1 / (1 + math.exp(-sum_)) else "absent",
                "pause": round(200 + 30 * sum_ + 40 * normal(), 1),
                "length": length,
                "pronoun": "yes" if pronoun else "no",
                "genre": ("fiction", "news", "talk")[genre],
                "speaker": f"s{speaker}",
                "verb": f"v{verb}",
            }
        )
    return rows


def write_table(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path
