"""Write a simulated experiment as files. Run this file to renew data/example."""

from pathlib import Path

from ppilib.datasets import simulate, simulate_pulldowns
from ppilib.io.go import NAMESPACES
from ppilib.locations import bundled
from ppilib.ontology.terms import ASPECTS, RELATIONS


def obo_text(go):
    terms = go.ontology
    namespaces = {aspect: namespace for namespace, aspect in NAMESPACES.items()}
    stanzas = [
        f"[Term]\nid: {term}\nname: {name}\nnamespace: {namespaces[ASPECTS[aspect]]}\n"
        for term, name, aspect in zip(terms.ids, terms.names, terms.aspects, strict=True)
    ]
    for child, parent, relation in terms.links:
        tag = "is_a:" if list(RELATIONS)[relation] == "is_a" else "relationship: part_of"
        stanzas[child] += f"{tag} {terms.ids[parent]}\n"
    return "\n".join(["format-version: 1.2\ndata-version: simulated\n", *stanzas])


def gaf_text(go):
    given, terms = go.annotations, go.ontology
    lines = []
    for gene, term, evidence in given.rows:
        name, term = given.symbols[gene], given.term_ids[term]
        aspect = "PFC"[terms.aspects[terms.positions[term]]]
        cells = ["SIM", name, name, "", term, "SIM:1", given.evidence_codes[evidence], "", aspect]
        cells += ["", "", "protein", "taxon:32630", "20000101", "SIM", "", ""]
        lines.append("\t".join(cells) + "\n")
    return "!gaf-version: 2.1\n!Simulated: these are no real annotations.\n" + "".join(
        sorted(lines)
    )


def write_example(folder: Path):
    network, complexes, go = simulate()
    measured = simulate_pulldowns(conditions=True).measurements
    design = measured.design[["sample", "bait", "control", "condition"]]
    design["control"] = design["control"].map({True: "yes", False: "no"})
    texts = {
        "quantities.tsv": measured.to_frame().astype(int).to_csv(sep="\t", lineterminator="\n"),
        "design.tsv": design.to_csv(sep="\t", index=False, lineterminator="\n"),
        "pulldowns.tsv": network.purifications.to_csv(sep="\t", index=False, lineterminator="\n"),
        "complexes.txt": "".join("\t".join(sorted(members)) + "\n" for members in complexes),
        "ontology.obo": obo_text(go),
        "annotations.gaf": gaf_text(go),
    }
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, newline="\n")
    return list(texts)


if __name__ == "__main__":
    write_example(bundled("data") / "example")
