says("it makes a cluster of the leftovers N, O and S", frozenset("NOS") in set(ppilib.mcl(toy)))
says("enough to fuse two complexes", any({"H", "M"} <= cluster for cluster in ppilib.mcode(toy)))
says("With k = 4 it loses both", not {"E", "S"} & set().union(*ppilib.cfinder(toy, k=4)))
says("finds all three complexes exactly", set(toy_known) < set(ppilib.clusterone(toy)))

if not lesson.is_demo:
    verdict = lesson.tables["verdicts"].xs("verdict", axis=1, level=1).stack()
    exact, close = (set(verdict.index[verdict == word]) for word in ("exact", "close"))
    says("MCL and CFinder are exact on Gavin", exact == {("MCL", "Gavin"), ("CFinder", "Gavin")})
    says(
        "RRW comes close on both networks, and CFinder on Krogan",
        close == {("RRW", "Gavin"), ("RRW", "Krogan"), ("CFinder", "Krogan")},
    )
    first = {n: scores.loc["accuracy"].drop("ClusterONE").idxmax() for n, scores in ours.items()}
    says("in three of the four tables", list(first.values()).count("BGCA+BP") == 3)
    says("On Gavin against MIPS, our CODEC is slightly ahead", first[5].startswith("CODEC"))
    unscored = lesson.tables["left_out"]
    says(f"between {unscored.min(axis=None):.0%} and {unscored.max(axis=None):.0%} of a method's")
    matching = pd.DataFrame({n: scores.loc["matching_f"] for n, scores in strict.items()})
    says(
        "is first in three of the four comparisons", (matching.idxmax() == "ClusterONE").sum() == 3
    )
    papers = matching.drop("ClusterONE")
    says("BGCA+BP leads the paper's methods", (papers.max() - papers.loc["BGCA+BP"]).max() < 0.001)

    fewer = 1 - sizes["BGCA+BP"].xs("clusters", level=1) / table4["BGCA+BP"].xs("clusters", level=1)
    says(f"We find {100 * fewer.min():.0f} to {fewer.max():.0%} fewer clusters")
    says(f"come from {fewer['gavin2006']:.0%} fewer clusters", page="docs/ledger.md")
    on_gavin = sizes.loc["gavin2006"]
    says(f"{on_gavin.at['clusters', 'MCL']:.0f} clusters which share out {len(gavin.proteins):,}")
    says(f"finds {on_gavin.at['clusters', 'MCODE']:.0f} clusters on Gavin")
    says(f"mean size {on_gavin.at['mean_size', 'COACH']:.0f} on Gavin")
    scored = [scores.at["clusters", "RRW"] for scores in ours.values()]
    says(f"only {min(scored):.0f} to {max(scored):.0f} are scored")
    last = {scores.loc["accuracy"].idxmin() for scores in ours.values()}
    says("RRW, last in accuracy, rises", last == {"RRW"} and "RRW" not in set(matching.idxmin()))
