"""A plain, loop-by-loop solution that shares no code with the notebook."""

from collections import Counter
from math import log2

GRID = [step / 20 for step in range(20)]


def part1(tokens):
    """Tokens, unique tokens, unique bigrams and the conditional entropy."""
    pairs = Counter()
    firsts = Counter()
    for i in range(len(tokens) - 1):
        pairs[tokens[i], tokens[i + 1]] += 1
        firsts[tokens[i]] += 1
    bits = 0.0
    for (first, _), count in pairs.items():
        bits -= count / (len(tokens) - 1) * log2(count / firsts[first])
    return [len(tokens), len(set(tokens)), len(pairs), bits]


def three_parts(documents):
    """The training, held-out and test tokens."""
    training, heldout, test = [], [], []
    for i, document in enumerate(documents):
        if i < len(documents) * 7 // 10:
            training += document
        elif i < len(documents) * 9 // 10:
            heldout += document
        else:
            test += document
    return training, heldout, test


def events(tokens):
    """Each token, with the two before it."""
    u = v = None  # the start symbol: not a string, so not a token
    for w in tokens:
        yield u, v, w
        u, v = v, w


def count(training):
    """The counts of the n-grams, and of their histories, for n up to 3."""
    grams = Counter()
    histories = Counter()
    for u, v, w in events(training):
        for history in [(), (v,), (u, v)]:
            grams[*history, w] += 1
            histories[history] += 1
    return grams, histories


def probabilities(training, text):
    """Rows of p0 to p3, one for each token of the text."""
    grams, histories = count(training)
    uniform = 1 / len(set(training))
    rows = []
    for u, v, w in events(text):
        row = [uniform]
        for history in [(), (v,), (u, v)]:
            if histories[history]:
                row.append(grams[*history, w] / histories[history])
            else:
                row.append(uniform)
        rows.append(row)
    return rows


def mix(row, weights):
    return sum(weight * p for weight, p in zip(weights, row))


def total_bits(rows, weights):
    return -sum(log2(mix(row, weights)) for row in rows)


def expected_counts(rows, weights):
    expected = [0.0] * len(weights)
    for row in rows:
        mixture = mix(row, weights)
        for i, weight in enumerate(weights):
            expected[i] += weight * row[i] / mixture
    return expected


def em(rows, tolerance=1e-8):
    """The weights at each step."""
    steps = [[1 / len(rows[0])] * len(rows[0])]
    for _ in range(10_000):
        steps.append([e / len(rows) for e in expected_counts(rows, steps[-1])])
        if all(abs(new - old) < tolerance for new, old in zip(steps[-1], steps[-2])):
            break
    return steps


def rescaled(weights, lambda3):
    others = weights[:3]
    return [(1 - lambda3) * weight / sum(others) for weight in others] + [lambda3]


class Solution:
    """Everything that the assignment asks about one list of tokenised documents."""

    def __init__(self, documents):
        self.documents = documents
        self.training, self.heldout, self.test = three_parts(documents)
        self.tokens = self.training + self.heldout + self.test
        self.stats = part1(self.tokens)
        self.entropy = self.stats[3]
        self.grams, self.histories = count(self.training)
        lengths = Counter(len(gram) for gram in self.grams if None not in gram)
        self.distinct = [lengths[1], lengths[2], lengths[3]]
        self.heldout_rows = probabilities(self.training, self.heldout)
        self.test_rows = probabilities(self.training, self.test)
        self.lambdas = em(self.heldout_rows)[-1]
        self.initial_bits = self.bits([0.25] * 4)
        self.best_bits = self.bits(self.lambdas)
        self.curve = [self.bits(rescaled(self.lambdas, lambda3)) for lambda3 in GRID]

    def bits(self, weights):
        return total_bits(self.test_rows, weights) / len(self.test)

    def numbers(self):
        """The results, in the order of harness.RESULTS."""
        bits = [self.initial_bits, self.best_bits]
        return self.stats + self.lambdas + bits + self.curve
