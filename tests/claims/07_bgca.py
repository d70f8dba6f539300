tables = lesson.tables
both_tables = pd.concat({"cyc2008": tables["table3"], "mips": tables["table2"]}, axis=1)
ours = both_tables.xs("ours", axis=1, level=3)
gain = ours.xs("BGCA+BP", axis=1, level=2) - ours.xs("BGCA", axis=1, level=2)
assert (gain.loc["accuracy"] > 0).all(), "The simulation, too, is to show GO's gain in accuracy."
assert not tables["table2"].equals(tables["table3"])

says("S just slips into two clusters", sum("S" in c for c in plain_bgca(combined, 0.3)) == 2)
flat = by_overlap.query("overlap >= 0.1").groupby(["network", "method"])["accuracy"].agg(np.ptp)
says("The overlap hardly matters from 0.1 upwards", flat.max() < 0.02)

if not lesson.is_demo:
    lead = (ours - both_tables.xs("printed", axis=1, level=3)).xs("BGCA+BP", axis=1, level=2)
    lead = lead.loc[["accuracy", "jaccard_f"]]
    says(
        "above the printed accuracy and Jaccard F against CYC2008",
        lead["cyc2008"].min(axis=None) > 0,
    )
    says("it is **below** them on both", lead["mips"].max(axis=None) < 0)
    improved = gain.loc[["accuracy", "homogeneity", "pr_value", "jaccard_f", "bh_f"]]
    says("in all four comparisons", improved.min(axis=None) > 0)
    says("in three of the four precision falls", (gain.loc["precision"] < 0).sum() == 3)

    plain, helped = (tables["protocols"].xs(name, level=1) for name in ("BGCA", "BGCA+BP"))
    says("leaves about half", (helped["left out"] / helped["clusters"]).between(0.45, 0.55).all())
    says("Once they count, the gain is gone", (helped <= plain)["matching_f"].all())

    best = tables["best_cut"]
    says("all three measures on Gavin", best.loc["Gavin"].diff().min(axis=None) > 0)
    top = by_cut.query("network == 'Gavin'").nlargest(1, "matching_f")
    says(f"with a cut of {top['cut'].item()} clearly")
    says("On Krogan its lead is gone", best.loc["Krogan"].diff().max(axis=None) < 0.001)

    curves = by_weight.pivot(index="go_weight", columns="network", values=list(MEASURES))
    peaks = curves.idxmax()
    says("accuracy peaks at the paper's weight", (peaks["accuracy"] == 0.5).all())
    says("Jaccard F peaks at a weight of 0.4", (peaks["jaccard_f"] == 0.4).all())
    matching = curves["matching_f"]
    says("matching F near 0.25", peaks["matching_f"].between(0.1, 0.4).all())
    says("above BGCA's on both networks", (matching.loc[0.25] > matching.loc[0]).all())
    says("Beyond a half, all three fall", (curves.loc[0.6:].max() < curves.loc[0.5]).all())

    by_aspect = tables["aspects"][list(MEASURES)].unstack("network")
    says("MF does worse than BP throughout", (by_aspect.loc["MF"] < by_aspect.loc["BP"]).all())
    says("CC has the best Jaccard F", set(by_aspect.idxmax().drop("accuracy")) == {"CC"})
    others = by_aspect.loc[["BP, Lin", "BP, Wang"]].max()
    says("do worse than no GO at all", (others < by_aspect.loc["no GO"]).all())

    says("more than half of the gain in accuracy survives", shares["accuracy"].min() > 0.5)
    says("almost nothing survives on all genes", shares.loc["all", "jaccard_f"].max() < 0.1)
    says("up to about half on the same genes", 0.4 < shares.loc["same", "jaccard_f"].max() < 0.6)
