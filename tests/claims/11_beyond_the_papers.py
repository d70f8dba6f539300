says("D and E have none between them", weights.loc["D", "E"] == 0)
says("S makes even A and J look related", neighbours["A"] & neighbours["J"] == {"S"})
unannotated = evidence.xs("D", level="protein_a")
says("its pairs keep what they had", unannotated["probability"].equals(unannotated["without_go"]))
says("have all but vanished from the links", max(links["S"].max(), links.loc["H", "M"]) < 0.3)
says("NOS, has nothing to spare", spare_links(set("NOS")) <= 0)
says("but less confident ones", np.hstack(toy_decoys).max() < toy_real.min())

shuffled = lesson.tables["shuffled"].loc["shuffled"]
says("report clusters in the shuffled screen too", shuffled.drop("cocomplex").min() > 0)
says("`cocomplex` reports none", shuffled["cocomplex"] == 0)
