// On a phone each row becomes a card, whose cells need their column's name.
for (const table of document.querySelectorAll("table.wide")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.firstChild?.textContent ?? "");
  for (const cell of table.querySelectorAll("tbody td")) cell.dataset.label = names[cell.cellIndex];
}

const formsOf = new Map();
for (const [name, ...forms] of [...data.concepts, ...data.features]) formsOf.set(name, [...(formsOf.get(name) ?? []), ...forms]);

// Quantifiers go along the scale and figures by size. A missing value comes last either way.
function comparison(texts, sign) {
  const present = texts.filter((text) => text !== "–");
  let value = null;
  if (present.every((text) => data.scale.includes(text))) value = (text) => data.scale.indexOf(text);
  else if (present.every((text) => /^[-+]?[\d.]+( |$)/.test(text))) value = parseFloat;
  return (a, b) => (a === "–") - (b === "–") || sign * (value ? value(a) - value(b) || 0 : a.localeCompare(b));
}

for (const section of document.querySelectorAll(".sortable")) {
  const [body, foot, field, status, box] = ["tbody", "tfoot", "input", ".filter .note", ".scroll"].map((part) => section.querySelector(part));
  const rows = [...body.rows].map((row) => {
    const texts = [...row.cells].map((cell) => cell.textContent);
    return { row, texts, wordings: texts.flatMap((text) => [text, ...(formsOf.get(text) ?? [])]).map(plain) };
  });
  const headers = [...section.querySelectorAll("th")];
  const state = recall(section.id) ?? { filter: "" };

  function filter() {
    const typed = plain(state.filter);
    for (const { row, wordings } of rows) row.hidden = !wordings.some((wording) => wording.includes(typed));
    const shown = rows.filter(({ row }) => !row.hidden).length;
    const said = typed ? `Filtered by “${state.filter.trim()}”: ${shown} of ${rows.length} rows. ` : "";
    status.replaceChildren(said, ...(shown || wordings.has(typed) ? [] : suggestions(typed, field)));
    foot.rows[0].cells[0].textContent = said; // on every printed page
    foot.hidden = !typed;
  }

  function sort() {
    const { column, sign } = state;
    for (const header of headers) header.ariaSort = header.cellIndex !== column ? null : sign > 0 ? "ascending" : "descending";
    const compare = comparison(rows.map(({ texts }) => texts[column]), sign);
    rows.sort((a, b) => compare(a.texts[column], b.texts[column]));
    body.append(...rows.map(({ row }) => row));
  }

  function change(choices, apply) {
    remember(section.id, Object.assign(state, choices));
    apply();
    box.scrollTop = 0;
  }

  field.addEventListener("input", () => change({ filter: field.value }, filter));
  for (const header of headers) {
    header.querySelector("button").addEventListener("click", () => {
      change({ column: header.cellIndex, sign: header.ariaSort === "ascending" ? -1 : 1 }, sort);
    });
  }
  field.value = state.filter;
  if (state.filter) filter();
  if (headers[state.column]) sort();
}
