says("One module meets no complex at all", toy_scores["clusters_left_out"] == 1)
says("seems to list one module twice", third == seventh)
f = summary["f"].unstack(0)
assert set(f.idxmax()) == {"ABC-IFC"}, "The simulation, too, is to show the colony's lead."

if not lesson.is_demo:
    colony, gained = f.loc["ABC-IFC"], f.loc["ABC-IFC"] - f.loc["Random centres"]
    says(
        f"a mean F of {colony['Collins']:.2f} on Collins and {colony['MIPS physical']:.2f} on MIPS"
    )
    says(f"against the printed {colony['printed']:.2f}")
    says(f"earns about {gained['Collins']:.2f} and {gained['MIPS physical']:.2f} of that")
    leaders = summary.drop("printed").unstack(0)[["precision", "recall"]].idxmax()
    says("does not have the highest recall", leaders["recall", "Collins"] != "ABC-IFC")
    says("It has the highest recall | On MIPS", leaders["recall", "MIPS physical"] == "ABC-IFC")
    says("It has the highest precision", set(leaders["precision"]) == {"ABC-IFC"})
    says("lowest P value", set(summary["p_value"].unstack(0).idxmin()) == {"ABC-IFC"})
    says(f"the best F, about {colony['printed']:.2f}")
    lead = f.loc["IFC"] - f.loc["FCM, adjacency"]
    says("IFC beats FCM on MIPS physical only", abs(lead["Collins"]) < 0.01 < lead["MIPS physical"])
    by_count = means["f"]["Collins"]
    passes = by_count["FCM, adjacency"] > by_count["ABC-IFC"]
    says("passes even ABC-IFC from 100 clusters on", passes.loc[100:].all())
    says("IFC is within 0.01 of", (f.loc["IFC"] - f.loc["Random centres"]).abs().max() < 0.01)
    says("Three in ten", round(headline["clusters_left_out"] / headline["modules"], 1) == 0.3)
    counted = summary.loc["Collins", "f_all_clusters"]
    says(f"its F is {counted['ABC-IFC']:.2f}, below FCM's {counted['FCM, adjacency']:.2f}")
    says(f"little above the {counted['Random centres']:.2f} of random centres")

    says("most of these modules share a specific process", len(best) > len(chosen) / 2)
    says("Module 8 has one correct member", len(chosen.at[8, "correct"]) == 1)
    says("all its proteins process ribosomal RNA", best.at[8, "name"] == "rRNA processing")
    work = [ppilib.abc_ifc(collins, n_clusters=count).evaluations for count in (10, 150)]
    says("ABC-IFC's time does grow", work[0] < work[1])

    at_80 = runs.query("method == 'ABC-IFC' and n_clusters >= 80")
    ahead = at_80.groupby("network")["matching_f"].mean() - levels.max()
    says("level with MCL and ClusterONE on Collins", abs(ahead["Collins"]) < 0.02)
    says("clearly ahead of both on MIPS physical", ahead["MIPS physical"] > 0.04)
