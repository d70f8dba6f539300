# %% Exercise 1
# The restricted score does not move: cut to the reference, the ten clusters are empty.
with_ten_more = 2 * toy_ledger["omega"].sum() / (toy_ledger["count"].sum() + 10)

# %% Exercise 2
# The whole interval lies below zero, so ClusterONE is clearly better on this screen.
duel = ppilib.benchmark(["clusterone", "mcode"], {"simulated": (screen, planted)})
upper_end = duel.set_index("method").loc["mcode", "difference_high"]


# %% Exercise 3
def shared_subunits(complexes):
    # Complexes that share subunits often share whole pairs, whose answer the model would have seen.
    counts = pd.Series([protein for members in complexes for protein in members]).value_counts()
    return set(counts.index[counts > 1])
