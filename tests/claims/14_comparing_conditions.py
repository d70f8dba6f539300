plain, relative = difference(logs_of(toy)), difference(per_bait(logs_of(toy)))
says(
    "B and C seem gained and A seems unchanged",
    plain[["A", "B", "C"]].round().tolist() == [0, 2, 2],
)
says(
    "A has fallen fourfold, and B and C stay",
    relative[["A", "B", "C"]].round().tolist() == [-2, 0, 0],
)
says("the sticky proteins seem lost", relative.filter(like="sticky").max() < -1)
says("B has a small P value too", plain_test(toy, toy_partners)["p"]["B"] < 0.05)
assert toy_partners == list("ABCD")
says("builds one complex, breaks another", {"gained", "lost", "changed"} == set(planted))
assert (verdicts["verdict"] == verdicts["planted"]).mean() >= 0.75
assert sham_tests["changes"].sum() <= 0.005 * sham_tests["partners"].sum()

verdict_on = with_changes.complexes.set_index(with_changes.complexes["members"].map(frozenset))
says("The broken complex is lost", verdict_on["verdict"].to_dict()[broken] == "lost")
says("is **not measured**", verdict_on["verdict"].to_dict()[unmeasured] == "not measured")
assert set(noise_only.complexes["verdict"]) <= {"unchanged", "not measured"}

if not lesson.is_demo:
    called = changes[changes["change"] != ""]
    says("NFE2L2 is the only change with either tag", called["prey"].tolist() == ["NFE2L2"] * 2)
    says("it rises about tenfold", (2 ** called["log2_fold_change"]).between(8, 12).all())
    other = ppilib.compare_conditions(measured, "Sulforaphane", "DMSO").query("prey == 'NFE2L2'")
    says("does nearly the same", other["change"].tolist() == ["gained"] * 2)
    says(
        "each tag has hundreds of partners", changes["bait"].value_counts().between(200, 999).all()
    )
    says("hundreds of pairs are on just one of the two lists", 200 <= in_one_list < 1000)
    says("the test finds two changes", len(called) == 2)
    says("takes dozens of complexes off the list", 24 <= n_missing < 100)
    page = "docs/comparing.md"
    says("NFE2L2, with both tags, and nothing else", called["bait"].nunique() == 2, page=page)
    says("No change in any of the three", not sham_tests["changes"].any(), page=page)
    says("none is called lost or changed", noise_only.complexes["fdr"].min() > max_fdr, page=page)
