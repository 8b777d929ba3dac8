// The explorer.
const input = document.getElementById("concept");
const summary = document.getElementById("status");
const absent = new Map(data.absent);

function command(word, model) {
  const quoted = (text) => (/^\w[\w/-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  return element("code", `quantmap describe ${quoted(word)} --model ${quoted(model)}`);
}

function explain(typed, found) {
  if (found?.column === 1) return [`The feature ${found.name} is in the norms, but no concept on this page has a label for it.`];
  if (found) return [`${found.name} is in the norms, but ${absent.get(found.name)}. The saved model answers: `, command(found.name, data.model)];
  return [`“${typed}” is not in this study's norms. `, ...suggestions(typed, input),
    "The built-in model answers for any noun: ", command(typed, "english")];
}

function show() {
  const typed = plain(input.value);
  const found = wordings.get(typed);
  const rows = found ? data.rows.filter((row) => row[found.column] === found.name) : [];
  const body = document.getElementById("statements");
  body.replaceChildren();
  for (const [, , text, gold, predicted, share] of rows) {
    const row = body.insertRow();
    for (const value of [text, gold ?? "–", predicted, share?.toFixed(2) ?? ""]) row.insertCell().textContent = value;
    if (gold === null) row.className = "unannotated";
    else if (predicted && gold !== predicted) row.cells[2].className = "differs";
  }
  const labelled = rows.filter((row) => row[3] !== null);
  const exact = labelled.filter((row) => row[3] === row[4]);
  if (!typed) summary.textContent = "Type a concept or a feature.";
  else if (rows.length) summary.textContent = `${found.name}: the predicted quantifier is the gold one for ${exact.length} of ${labelled.length} labelled ${labelled.length === 1 ? "pair" : "pairs"}.`;
  else summary.replaceChildren(...explain(typed, found));
}

input.addEventListener("input", () => { remember("explorer", input.value); show(); });
input.value = recall("explorer") ?? input.value;
show();
