"""The race of `Going further`, straight from its formulas and slow on purpose."""

import lzma
from collections import Counter, defaultdict
from math import inf, log2, prod

from reference import em, events, probabilities, three_parts, total_bits


def discounts(counts):
    """Chen and Goodman's estimates, by count."""
    n1, n2, n3, n4 = (list(counts.values()).count(k) for k in (1, 2, 3, 4))
    if n1 and n2 and n3:
        y = n1 / (n1 + 2 * n2)
        estimates = [1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3]
        if min(estimates) > 0:
            return [0, *estimates]
    return [0, 0.5, 1, 1.5]


def kneser_ney(grams):
    """A function from an n-gram and its base probability to its probability."""
    levels = []
    counts = Counter(grams)
    while () not in counts:
        followers = defaultdict(dict)
        preceders = defaultdict(set)
        for gram, c in counts.items():
            followers[gram[:-1]][gram[-1]] = c
            preceders[gram[1:]].add(gram[0])
        levels.insert(0, (followers, discounts(counts)))
        counts = {gram: len(before) for gram, before in preceders.items()}

    def probability(gram, p):
        for length, (followers, d) in enumerate(levels):
            if seen := followers.get(gram[-1 - length : -1]):
                c = seen.get(gram[-1], 0)
                freed = sum(d[min(other, 3)] for other in seen.values())
                p = (c - d[min(c, 3)] + freed * p) / sum(seen.values())
        return p

    return probability


def byte_grams(word):
    symbols = [None] * 5 + list(word.encode()) + ["end"]
    return [tuple(symbols[i : i + 6]) for i in range(len(symbols) - 5)]


def spelling(training, tokens):
    """Each token's probability as a string of bytes."""
    model = kneser_ney(gram for word in set(training) for gram in byte_grams(word))
    return {w: prod(model(gram, 1 / 257) for gram in byte_grams(w)) for w in tokens}


def interpolation_rows(training, tokens, spelled):
    """The assignment's rows, with the spelling wherever they hold 1/|V|."""
    after_one = {v for _, v, _ in events(training)}
    after_two = {(u, v) for u, v, _ in events(training)}
    rows = []
    for (u, v, w), (_, p1, p2, p3) in zip(
        events(tokens), probabilities(training, tokens)
    ):
        p2 = p2 if v in after_one else spelled[w]
        p3 = p3 if (u, v) in after_two else spelled[w]
        rows.append([spelled[w], p1, p2, p3])
    return rows


def cache_rows(tokens, p_kn):
    """Kneser–Ney and six caches, each a sum over all earlier positions."""
    earlier = defaultdict(list)
    rows = []
    for now, (u, v, w) in enumerate(events(tokens)):
        row = [p_kn[now]]
        for history in [(), (v,), (u, v)]:
            for half_life in (100, inf):
                faded = {t: 2 ** ((t - now) / half_life) for t in earlier[history]}
                same = sum(weight for t, weight in faded.items() if tokens[t] == w)
                row.append((same + p_kn[now]) / (sum(faded.values()) + 1))
            earlier[history].append(now)
        rows.append(row)
    return rows


def fitted_bits(rows, heldout_length):
    """The cost of the test rows, with weights from the held-out rows."""
    columns = range(len(rows[0]))
    made_up = [[float(i == j) for j in columns] for i in columns]
    weights = em(rows[:heldout_length] + made_up, tolerance=1e-5)[-1]
    return total_bits(rows[heldout_length:], weights)


def xz_bits(tokens, tokenizer):
    if tokenizer == "Moses":
        text = " ".join(tokens) + " "
    else:
        text = "".join(tokens).replace("▁", " ")
    return 8 * len(lzma.compress(text.encode()))


def race(texts, documents, tokenizer):
    """Bits per test character for xz, interpolation, Kneser–Ney and the cache."""
    training, heldout, test = three_parts(documents)
    tokens = heldout + test
    spelled = spelling(training, set(tokens))
    model = kneser_ney(events(training))
    p_kn = [model(gram, spelled[gram[-1]]) for gram in events(tokens)]
    bills = [
        xz_bits(training + tokens, tokenizer) - xz_bits(training + heldout, tokenizer),
        fitted_bits(interpolation_rows(training, tokens, spelled), len(heldout)),
        -sum(map(log2, p_kn[len(heldout) :])),
        fitted_bits(cache_rows(tokens, p_kn), len(heldout)),
    ]
    _, _, characters = three_parts([" ".join(text.split()) for text in texts])
    return [bits / len(characters) for bits in bills]
