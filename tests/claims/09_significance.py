says("One deal in ten does as well", np.isclose(exact, 0.1))
table9 = lesson.tables["table9"]
ours, theirs = table9["ours"], table9["printed"]
says(f"the smallest corrected value is {ours['p_corrected'].min():.3f}")
says(
    "the accuracy of chance well above 0", ours["random_mean"].xs("accuracy", level=1).min() > 0.05
)
p_values = list(lesson.tables["scrambled"]["p_corrected"])
says("most of its members scrambled passes too", p_values[-2] < 0.05)

if not lesson.is_demo:
    says("not one shuffle reaches the observed score", np.allclose(ours["p"], 1 / 1001))
    above = ours["random_mean"] - theirs["random_mean"]
    says(
        "near the printed ones, and mostly somewhat higher", 0 < above.median() < above.max() < 0.04
    )
    says("the same p value as the intact one", p_values[-2] == p_values[0])
    says("Only the fully scrambled one fails", p_values[-1] > 0.05)
