import ppilib
from ppilib.batch import check


def exercise_1(answer):
    check(answer, 1 / (1 + 1 / 2), hint="Cohesion adds two densities. How high can each go?")


def exercise_2(answer, objective):
    moves = [("ABC", "B", "J"), ("AFJ", "A", "C"), ("CHJN", "N", "E")]
    check(
        {move: answer(*move) for move in moves},
        {(c, old, new): objective(c.replace(old, new)) - objective(c) for c, old, new in moves},
        hint="Each pair of modules counts twice in the sum.",
    )


def exercise_3(answer):
    toy = ppilib.datasets.toy().network
    covered = {count: set().union(*ppilib.abc_ifc(toy, n_clusters=count)) for count in range(2, 15)}
    check(answer, min(count for count in covered if "E" in covered[count]))
