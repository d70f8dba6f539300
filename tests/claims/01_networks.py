tables = lesson.tables
models = tables["spoke_and_matrix"]
trade = models.loc["matrix"] - models.loc["spoke"]
says("The trade is the same as in the toy", trade["precision"] < 0 < trade["recall"])
kept = worlds["clustering", "rewired"] / worlds["clustering", "observed"]
says("Every network is more clustered than its rewired twin", kept.max() < 1)
says("only a few steps apart", worlds["distance"].max(axis=None) < 6)
says("Gavin's rewired twin keeps most", kept[lesson.label("gavin2006")] > 0.5)

if not lesson.is_demo:
    sizes = tables["screens"]["Gavin"]
    says("baits and preys are exactly as printed", sizes["ours"][:2].equals(sizes["printed"][:2]))
    _, counted, printed = sizes.loc["bait-prey pairs"]
    says(f"we count {counted:,} pairs, where the paper gives {printed:,} here and 19,277 in a")

    seen = gavin.purifications.query("bait != prey").groupby("prey")["bait"].nunique()
    share = seen.nlargest(len(seen) // 100).sum() / seen.sum()
    says("stickiest 1% of preys are in almost a third", 0.3 < share < 1 / 3)

    fits = pd.DataFrame(
        {
            label: [exponent(np.diff(network.weights.indptr), k) for k in starts]
            for label, network in networks.items()
        },
        index=starts,
    )
    says("stays between 2 and 3", fits["MIPS physical"].dropna().between(2, 3).all())
    says("settles only from a degree of about 30", np.ptp(fits["Gavin"].loc[30:]) < 0.2)
    says("Krogan and Collins drift upwards", fits[["Krogan", "Collins"]].agg(np.ptp).min() > 1)

    ours, printed = (table.xs(rule, level=2).round(1) for rule in ("ours", "printed"))
    says("unfiltered references are exactly as printed", ours.equals(printed.loc[ours.index]))
    whole, cut = (table.xs(rule, level=2) for rule in ("kept whole", "as the text says"))
    printed = printed.loc[whole.index]
    says("all four printed numbers of complexes", (whole == printed)["complexes"].all())
    says("the text's rule gives none", (cut != printed)["complexes"].all())
    _, count, size = printed.loc["CYC2008", "Gavin"]
    says(f"{count:.0f} complexes of {size} need about {count * size:,.0f} memberships")
    says(f"all of CYC2008 has {sum(map(len, cyc2008)):,}")
