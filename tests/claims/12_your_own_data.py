def pieces_at(cut):
    return shared_partners(small, cut=cut)


says(
    "The control's row is gone, but S is not", "GFP" not in small.proteins and "S" in small.proteins
)
says("At 0.2 the sticky protein glues everything together", len(pieces_at(0.2)) == 1)
says("E still fuses two complexes", any({"A", "E", "F"} <= piece for piece in pieces_at(0.4)))
says("at 0.6 E is in neither", "E" not in set().union(*pieces_at(0.6)))
says("the two largest", len(next(iter(panels.values()))) == max(map(len, found)))
