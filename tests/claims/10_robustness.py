tables = lesson.tables
says("Similarities sink towards the cut", tables["above_the_cut"].iloc[0].is_monotonic_decreasing)

if not lesson.is_demo:
    kept = means / means.iloc[0]
    added, removed = kept.loc["added"], kept.loc["removed"]
    gap = means["BGCA+BP"] - means["BGCA"]
    says(
        "widens with either kind of noise", gap.iloc[0] < min(gap["added", 1], gap["removed", 0.8])
    )
    says("drops drastically at 5% added edges, and is 0 at 40%")  # The paper's words.
    says("barely moves at 5%", added.at[0.05, "BGCA"] > 0.98)
    says("keeps about four fifths at 40%", 0.75 < added.at[0.4, "BGCA"] < 0.85)
    says("peaks at 40% added, and changes trivially up to 100%")
    says("It has no such peak", added["BGCA+BP"].is_monotonic_decreasing)
    says("loses about a sixth by 100%", 0.8 < added.at[1, "BGCA+BP"] < 0.86)
    says("until 40% are removed | **Holds.**", 0.87 < removed.at[0.4, "BGCA+BP"] < 0.93)
    says("BGCA drops at 5% removed, and then stays level")
    says("It falls steadily", removed["BGCA"].is_monotonic_decreasing)
    says("has lost over half at 80%", removed.at[0.8, "BGCA"] < 0.5)
    says("MCL suffers most from added edges", added.loc[1].idxmin() == "MCL")
    lead = (means["ClusterONE"] - means["BGCA"])["added"]
    says("as accurate as BGCA up to 40% added edges", lead.loc[:0.4].abs().max() < 0.03)
    says("far more so from 80%", lead.loc[0.8:].min() > 0.1)

    high_cut = tables["cuts"].loc["cut 0.7"]
    says("a cut of 0.7 does bring BGCA to about 0 at 40%", high_cut[0.4] < 0.05)
    printed = ppilib.datasets.printed("cai2013_table3").loc["gavin2006"].at["accuracy", "BGCA"]
    says(f"less than half of the printed {printed}", high_cut[0] < printed / 2)
    floor = tables["all_noise"].loc["BGCA+BP"].unstack().loc[["accuracy", "bh_f"]]
    says("keeps about half", (floor["shuffled"] / floor["real"]).between(0.4, 0.6).all())

    matching = strict.pivot_table("matching_f", ["edges", "fraction"], "method")
    gain = matching["BGCA+BP"] - matching["BGCA"]
    says("no gain without noise", gain["added", 0] <= 0)
    says("its advantage under noise remains", min(gain["added", 1], gain["removed", 0.8]) > 0)
    says("even rises a little", matching["BGCA+BP"]["added"].idxmax() > 0)
    reported = counts["BGCA+BP"]["added"].drop(0.05)
    says("from 10% on, added edges make it report fewer", reported.is_monotonic_decreasing)
