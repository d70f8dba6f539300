tables = lesson.tables
says(
    "The paired differences spread less", gaps["paired draws"].std() < gaps["separate draws"].std()
)

if not lesson.is_demo:
    ratios, multiple = tables["ratios"], tables["multiples"]
    strict, cut_first = tables["lead"], tables["restricted_lead"]
    is_clear, is_clear_cut = strict["from"] > 0, cut_first["from"] > 0

    says("has a clear lead on every network", is_clear["with GO"].all())
    says("With GO the lead is clear on all nine", is_clear["with GO"].all())
    says("on some networks could be luck", not is_clear["without GO"].all())
    says("it is clear on most, but not on all", 0.5 < is_clear["without GO"].mean() < 1)
    says("above the best peer on every network", (ratios["ratio with GO"] > 1).all())
    mean_ratios = ratios.filter(like="mean", axis=0)
    says(
        "Its ratio is lower without GO, in yeast and in human",
        (mean_ratios["ratio without GO"] < mean_ratios["ratio with GO"]).all(),
    )

    shrinks = (multiple.loc["restricted_matching_f"] < multiple.loc["matching_f"]).all()
    says("The lead shrinks under the restricted protocol", shrinks)
    says("still clear on most networks", is_clear_cut["with GO"].mean() > 0.5)
    says("most of the intervals include zero or lie below", is_clear_cut["without GO"].mean() < 0.5)
    bioplex = cut_first.loc["without GO", "BioPlex"]
    says("on BioPlex COACH is ahead", bioplex["best rival"] == "COACH" and bioplex["lead"] < 0)
    says("without GO a rival then scores higher on BioPlex", bioplex["lead"] < 0)
    says("without GO is behind the best rival", multiple.loc["composite", "without GO"] < 1)

    kept = tables["annotations"]["share of GO's gain"]
    says("Leaving out IPI costs little", kept["2011 without IPI"] > 0.8)
    says("about half to two thirds of GO's gain", 0.45 < kept["2003"] < 0.7)

    small = tables["small_screens"]
    says("With GO, `cocomplex` leads at every size", set(small.idxmax(axis=1)) == {WITH_GO})
    behind = (small["MCL"] > small[WITHOUT_GO]).iloc[:2].all()
    says("MCL is ahead in the smallest screens", behind)
    says("Without, MCL scores higher", behind)

    bands = tables["calibration"]
    error, is_yeast = bands["matched"] - bands["confidence"], bands["data"].str.contains("yeast")
    says("confidence is close to the share that matches", error[is_yeast].abs().mean() < 0.1)
    in_human = bands[~is_yeast].groupby("data")["matched"]
    says("matches more often than the least confident", (in_human.last() > in_human.first()).all())
    says("the shares stay under the diagonal", (error[~is_yeast] < 0).all())

    def in_the_manual(*cells):
        says(f"| {' | '.join(cells)} |", page="docs/benchmark.md")

    def lead_in(table, go, network):
        row = table.loc[go, network]
        return f"{row['best rival']} | {row['lead']:.3f} ({row['from']:.3f} to {row['to']:.3f})"

    for title, values in ratios.iterrows():
        figures = values[["with GO", "without GO", "best peer", "best without GO"]]
        times = values[["ratio with GO", "ratio without GO"]]
        in_the_manual(title, *map("{:.3f}".format, figures), *map("{:.2f}".format, times))
    for row_key in strict.index:
        in_the_manual(*row_key, lead_in(strict, *row_key), lead_in(cut_first, *row_key))
    for title, values in multiple.iterrows():
        in_the_manual(f"`{title}`", *map("{:.2f}".format, values))
    for title, values in tables["annotations"].iterrows():
        in_the_manual(title, f"{values.iloc[0]:.3f}", f"{values.iloc[1]:.0%}")
    for title, values in small.iterrows():
        in_the_manual(title, *map("{:.3f}".format, values))
