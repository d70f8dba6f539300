says("BH sensitivity: 3/4", bader_hogue["bh_sensitivity"] == 3 / 4)
spoiling = lesson.tables["spoilt"]
notices = (spoiling.drop("perfect") < spoiling.loc["perfect"] - 1e-9).all()
says("Only matching F notices all five faults", list(notices) == [False, False, False, True])
share = implied.loc["BGCA+BP"].iloc[1] / implied.loc["BGCA+BP"].iloc[0]
says("scored on about a quarter of its clusters", 0.2 < share < 0.3)

if not lesson.is_demo:
    says(f"all {equal.size} values agree", equal.all(axis=None))
    says(f"All {equal.size} values.", page="docs/ledger.md")
    kept = padded.loc[4] / padded.loc[0]
    says("keeps nearly all of its accuracy", kept["cai2013: accuracy"] > 0.95)
    says("Lei's F does fall", kept["lei2014: f"] < 0.8)
