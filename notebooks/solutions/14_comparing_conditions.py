# %% Exercise 1
# There is more of the partner in the tube, but a quarter as much on each bait.
change_per_bait = np.log2(3 / 12)


# %% Exercise 2
# It would report nothing: a change that most partners share looks like a change in yield.
def per_median(logs):
    return logs - logs.median()


# %% Exercise 3
# Three members have 3 pairs, which all go missing once in a thousand times. Among hundreds of
# complexes that happens by chance, so the loss of so small a complex can seldom be shown.
# Four members have 6 pairs, and the chance is one in a million.
smallest_size = 4
