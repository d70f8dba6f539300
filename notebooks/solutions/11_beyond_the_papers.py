# %% Exercise 1
# The five edges are just a tree. The outsider links three members, which adds two.
answer_1 = 2


# %% Exercise 2
def reciprocal(a, b):
    # D, E, I and M were never baits, so none of their pairs can be reciprocal.
    return b in preys.get(a, ()) and a in preys.get(b, ())


# %% Exercise 3
# Four sets and the added one, over five decoys, are one false set in a list of 40.
answer_3 = (4 + 1) / 5 / 40
