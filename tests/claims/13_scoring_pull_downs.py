says("its fold change is rightly about nothing", folds.loc["S"].abs().max() < 0.1)
scaled = fold_changes(same_total)["A"]
says("S now looks depleted", scaled["S"] < -1 and scaled["C"] < folds.loc["C", "A"])
says("W stays far behind the partners", 2 * t_values("A", 4)["W"] < t_values("A", 4)["C"])
says("With duplicates the pattern is common", chance.iloc[0, 2] > 40 and chance.iloc[-1, 2] == 0)
says(
    "By enrichment H was ahead of C, and by score it is far behind",
    enrichment.loc["H", "A"] > enrichment.loc["C", "A"]
    and toy_scores.loc["H", "A"] < toy_scores.loc["C", "A"] / 2,
)
says("W has a score like H's", abs(toy_scores.loc["W", "A"] - toy_scores.loc["H", "A"]) < 0.3)
says("SAINT is equally sure of B, C and H", of_a.loc[["B", "C", "H"], "SAINT"].min() > 0.995)
says("which they put behind W", (of_a.loc["C"] < of_a.loc["W"])[["CompPASS", "MiST"]].all())

if not lesson.is_demo:
    hits = scores[scores["hit"]]
    says("each bait has some ninety hits", hits.groupby("bait").size().between(80, 105).all())
    ribosomal = hits[hits["prey"].str.match(r"Rp[ls]")]
    says(
        "many of them ribosomal proteins that come down in traces",
        len(ribosomal) > 20 and ribosomal["relative_abundance"].median() < 0.01,
    )
    histones = scores[scores["prey"].str.match("Hist|H2a|H3f") & (scores["relative_abundance"] > 1)]
    says(
        "Some histones are as abundant as the baits, but far less enriched",
        len(histones) > 2 and histones["log2_fold_change"].max() < 5,
    )
    (chahp,) = (members for members in found if {"Adnp", "Chd4", "Cbx3"} <= members)
    (nurd,) = (members for members in found if {"Chd4", "Mta2", "Hdac1"} <= members)
    says("ChAHP, with Adnp, Chd4 and Cbx3, and NuRD, with Chd4, Mta2 and Hdac1", chahp != nurd)
    says("far more hits than members of complexes", len(hits) > 3 * len(chahp | nurd))

    order = sorted(areas, key=areas.get, reverse=True)
    says(
        "ppilib's score ranks best, and plain fold change comes second",
        order[:2] == ["ppilib", "fold change"],
    )
    says("SAINT's curve is flat at first", curves["SAINT"]["recall"].iloc[0] > 0.5)
    says("CompPASS and MiST do worst", set(order[-2:]) == {"CompPASS", "MiST"})
    saint = hits_per_bait["SAINT"]
    says(
        "SAINT gives a control almost as many hits as a real bait",
        0.8 < saint["a control"] / saint["a real bait"] < 1,
    )
