if not lesson.is_demo:
    says("some 2,000 yeast baits", round(len(network.baits), -2) == 2000)
    says("`cocomplex` leads", scores["matching_f"].idxmax().startswith("cocomplex"))
