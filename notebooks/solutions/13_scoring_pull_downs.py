# %% Exercise 1
# Two of six runs can be picked in 15 ways. One of them is the bait's, and 14 make a decoy.
expected_by_chance = 70 / 14


# %% Exercise 2
def specificity(bait, prey):
    averages = (counts / counts.sum()).loc[prey].groupby(labels).mean()
    return averages[bait] / averages.sum()


# %% Exercise 3
# The hits that are left out did come down with the bait, but with few of its copies.
partners = scores.query("bait == @first_bait and prey != bait and hit")
abundant_partners = set(partners.loc[partners["relative_abundance"] >= 0.1, "prey"])
