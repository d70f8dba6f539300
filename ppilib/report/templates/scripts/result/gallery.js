// Turns the list of complexes into a gallery of their pictures, and back.

function addGallery(list) {
  const complexIn = new Map([...list.rows].map(([complex, row]) => [row, complex]));
  const isOn = () => list.part("items").classList.contains("gallery");
  const draw = (row) => {
    whenSeen.unobserve(row);
    if (row.querySelector(".thumbnail")) return;
    const complex = complexIn.get(row),
      note = partialNote(complex);
    row.append(
      element(
        "td",
        { className: "thumbnail" },
        picture(complex),
        note && element("small", {}, note),
      ),
    );
  };
  // Pictures are drawn as they scroll into view, which keeps thousands of complexes quick.
  const whenSeen = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) draw(target);
  });
  const keys = legend(keysOf(complexes.flatMap(nodesOf)));
  byId("view").onclick = () => {
    list.part("items").classList.toggle("gallery");
    byId("view").textContent = isOn() ? "Show table" : "Show pictures";
    if (isOn()) list.part("scroll").before(keys);
    else keys.remove();
    whenSeen.disconnect();
    if (isOn()) for (const row of complexIn.keys()) whenSeen.observe(row);
    if (list.current) list.revealRow();
  };
  addEventListener("beforeprint", () => {
    if (isOn() && !byId(list.page).hidden) [...list.body.rows].forEach(draw);
  });
}
