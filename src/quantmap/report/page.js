// The explorer. Names go in through textContent alone, so none can become markup.
const concepts = new Map(JSON.parse(document.getElementById("data").textContent));
const input = document.getElementById("concept");

function show() {
  const typed = input.value.trim().toLowerCase().split(/\s+/).join("_");
  const rows = concepts.get(typed) ?? [];
  const body = document.getElementById("statements");
  body.replaceChildren();
  for (const [text, gold, predicted, share] of rows) {
    const row = body.insertRow();
    for (const value of [text, gold ?? "–", predicted, share?.toFixed(2) ?? ""]) {
      row.insertCell().textContent = value;
    }
    if (gold === null) row.className = "unannotated";
    else if (gold !== predicted) row.cells[2].className = "differs";
  }
  const annotated = rows.filter((row) => row[1] !== null);
  const exact = annotated.filter((row) => row[1] === row[2]);
  const near = [...concepts.keys()].filter((name) => name.startsWith(typed.slice(0, 2))).slice(0, 8);
  document.getElementById("status").textContent = rows.length
    ? `${exact.length} of ${annotated.length} annotated pairs get exactly the gold quantifier.`
    : `No such concept here.${near.length ? ` Try ${near.join(", ")}.` : ""}`;
}

input.addEventListener("input", show);
show();
