says("no longer minimises", outcomes["as printed"]["J"] > outcomes["standard"]["J"])
top = lesson.tables["two_points"].max(axis=1)
says("as high a membership as the point", abs(top["outlier", "FCM"] - top["between", "FCM"]) < 0.02)
says("IFC gives it none", top["outlier", "IFC"] < 0.005)
says(
    "These centres give the true complexes",
    modules_around(names.get_indexer(list("AFJ"))) == list(toy.complexes),
)
says("Most pairs are at the same, largest row distance", (row_distances == 2).mean() > 0.5)

if not lesson.is_demo:
    says("over half of the pairs have no path", np.isinf(hops).mean() > 0.5)
    on_rows, embedded = (results.loc[f"FCM, {kind}, m = 2"] for kind in ("adjacency", "spectral"))
    says("one holds most of the network", on_rows["largest size"] > len(collins.proteins) / 2)
    says("keeps more centres apart", embedded["modules"] > on_rows["modules"])
    says("IFC's median of 0", results.at["IFC", "median top u"] == 0)
    theirs = printed.set_index("method")[["precision", "recall", "f"]]
    ours = results[theirs.columns]
    ratios = ours / theirs.loc[ours.index.str[:3]].to_numpy()
    says("higher on every measure", ratios.min(axis=None) > 1)
    says("F more than doubles", ratios["f"].min() > 2)
