says("D and O are missing", set(toy.proteins) - set(terms_of) == {"D", "O"})
says("far more alike than other baits", summary["AUC"].min() > 0.9)
says("that holds for all three", summary["AUC"].min() > 0.9)
true, false = summary["past the line, share a complex"], summary["past the line, others"]
says("their thin tail outnumbers the pairs from complexes", (false > true).all())
says("many times more of them past the line", false.drop("resnik").min() > 5 * false["resnik"])

if not lesson.is_demo:
    years = lesson.tables["aspects"].drop(columns="baits")
    says("MF says least", set(years.idxmin()) == {"MF"})
    says("CC says most", set(years.idxmax()) == {"CC"})
    says(
        "informative already in 2003, and has become more so",
        0.8 < years.iat[0, 0] < years.iat[0, 1],
    )
