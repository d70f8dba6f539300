def complexes_reached(bee):
    chosen = [set(module_of[centre]) for centre in alone(bee)]
    return [any(module <= members for module in chosen) for members in toy_known]


says("the right one scores better", objective("CHJ") < objective("AFJ") < objective("ABC"))
says("the move from B to J is kept", attempt(poor_start, 1, "J") == list("AJE"))
says("that from E to C is not", attempt(poor_start, 2, "C") == poor_start)
says("none has reached JKLM", complexes_reached(employed) == [True, True, False])
says("They too miss JKLM", not complexes_reached(onlookers)[2])
says("a slightly worse objective", objective(alone(onlookers)) > objective(alone(employed)))
says("they alone find all three", all(complexes_reached(scouts)))
says("all three kinds of bee succeed", len({move.split(":")[0] for move, _ in moves[1:]}) == 3)
final = ends.mean()
says("a far better score than a random search", final["ABC-IFC"] < final["Random search"] - 0.1)
says("does far worse than ours", final["ABC-IFC"] < final["Abandoning colony"] - 0.1)
table2 = datasets.printed("lei2014_table2").reset_index().query("method == 'ABC-IFC'")["f"]
says(f"lies between {table2.min():.2f} and {table2.max():.2f}")

if not lesson.is_demo:
    says("beats random search in every seed", wins["Random search"] == len(seeds))
    says("ends slightly lower", 0 < final["ABC-IFC"] - final["Random replacement"] < 0.01)
    says("by about as much as between seeds", np.ptp(ours["mean"]) < 2 * ours["std"].mean())
    abandoning = scan.query("search != 'ABC-IFC'").groupby("value")["F"].mean()
    says(f"stays under the paper's mean F of {table2.mean():.2f}", abandoning.max() < table2.mean())
