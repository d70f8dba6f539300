import ppilib
from ppilib.batch import check

TOY, KNOWN, _ = ppilib.datasets.toy()


def exercise_1(answer):
    baits_per_prey = TOY.purifications.groupby("prey")["bait"].nunique()
    check(answer, set(baits_per_prey.index[2 * baits_per_prey > len(TOY.baits)]))


def exercise_2(answer):
    def parts_true_from_false(cut):
        for a, b, score in TOY.to_networkx().edges(data="weight"):
            is_true = any({a, b} <= subunits for subunits in KNOWN)
            fault = "a true pair is lost" if is_true else "a false pair is left"
            assert (score >= cut) == is_true, fault

    check(answer, parts_true_from_false)


def exercise_3(answer, shared_partners):
    def attaches_the_right_proteins(detector):
        for cut in (0.4, 0.6):
            results = [set(members) for members in detector(TOY, cut=cut)]
            for piece in shared_partners(TOY, cut=cut):
                links = TOY.weights.sign() @ TOY.index.isin(piece)
                wanted = piece | set(TOY.index[links >= len(piece) / 2])
                assert wanted in results, f"at cut {cut}, look again at {''.join(sorted(piece))}"

    check(answer, attaches_the_right_proteins)
