// The explorer. Names go in through textContent alone, so none can become markup.
const data = JSON.parse(document.getElementById("data").textContent);
const input = document.getElementById("concept");
const summary = document.getElementById("status");
const absent = new Map(data.absent);
const plain = (text) => text.toLowerCase().replace(/[\s_]+/g, " ").trim();

// Each wording leads to a name, and to the column of the rows that holds it. Own names win.
const wordings = new Map();
for (const [column, names] of [[1, data.features], [0, data.concepts]]) {
  for (const [name, ...forms] of names) for (const form of forms) wordings.set(plain(form), { name, column });
  for (const [name] of names) wordings.set(plain(name), { name, column });
}

// Edits from one word to another, where swapping two letters counts as one.
function distance(a, b) {
  const table = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    table[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const swap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? table[i - 2][j - 2] + 1 : Infinity;
      table[i][j] = Math.min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] !== b[j - 1]), swap);
    }
  }
  return table[a.length][b.length];
}

function near(typed) {
  const slack = typed.length > 5 ? 2 : typed.length > 3 ? 1 : 0;
  const found = [];
  for (const [wording, { name }] of wordings) {
    const edits = Math.abs(wording.length - typed.length) <= slack ? distance(typed, wording) : Infinity;
    if (edits <= slack) found.push([edits, name]);
    else if (` ${wording}`.includes(` ${typed}`)) found.push([slack + 1, name]);
  }
  return [...new Set(found.sort((a, b) => a[0] - b[0]).map(([, name]) => name))].slice(0, 8);
}

function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

function command(word, model) {
  const quoted = (text) => (/^\w[\w/-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  return element("code", `quantmap describe ${quoted(word)} --model ${quoted(model)}`);
}

function explain(typed, found) {
  if (found?.column === 1) return [`The feature ${found.name} is in the norms, but no concept on this page has a label for it.`];
  if (found) return [`${found.name} is in the norms, but ${absent.get(found.name)}. The saved model answers: `, command(found.name, data.model)];
  const buttons = near(typed).map((name) => {
    const button = element("button", name);
    button.addEventListener("click", () => { input.value = name; show(); input.focus(); });
    return button;
  });
  return [`“${typed}” is not in this study's norms. `, ...(buttons.length ? ["Did you mean ", ...buttons, "? "] : []),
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
  else if (rows.length) summary.textContent = `${found.name}: ${exact.length} of ${labelled.length} labelled pairs get exactly the gold quantifier.`;
  else summary.replaceChildren(...explain(typed, found));
}

input.addEventListener("input", show);
show();
