// On a phone each row becomes a card, whose cells need their column's name.
for (const table of document.querySelectorAll("table.wide")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const cell of table.querySelectorAll("td")) cell.dataset.label = names[cell.cellIndex];
}

for (const section of document.querySelectorAll(".sortable")) {
  const body = section.querySelector("tbody");
  const rows = [...body.rows];
  const words = (text) => text.toLowerCase().replaceAll("_", " ");
  section.querySelector("input").addEventListener("input", (event) => {
    const wanted = words(event.target.value).trim();
    for (const row of rows) row.hidden = ![...row.cells].some((cell) => words(cell.textContent).includes(wanted));
    section.querySelector(".filter .note").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  });
  const headers = section.querySelectorAll("th");
  for (const header of headers) {
    header.querySelector("button").addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const cell = (row) => row.cells[header.cellIndex];
      const isNumeric = rows.every((row) => cell(row).className === "figure");
      rows.sort((first, second) => {
        const [a, b] = [first, second].map((row) => cell(row).textContent);
        if (!isNumeric) return sign * a.localeCompare(b);
        const [x, y] = [a, b].map(parseFloat);
        return isNaN(x) - isNaN(y) || sign * (x - y); // a missing score comes last either way
      });
      body.append(...rows);
    });
  }
}
