// What the explorer and the filters share. Names go in through textContent alone, so none can become markup.
const data = JSON.parse(document.getElementById("data").textContent);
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

// Buttons that type a near name into the input, for a word that leads nowhere.
function suggestions(typed, input) {
  const buttons = near(typed).map((name) => {
    const button = element("button", name);
    button.addEventListener("click", () => { input.value = name; input.dispatchEvent(new Event("input")); input.focus(); });
    return button;
  });
  return buttons.length ? ["Did you mean ", ...buttons, "? "] : [];
}

// What the reader chose is kept for the tab, so that Back returns to it. A browser may forbid storage.
function recall(key) {
  try { return JSON.parse(sessionStorage.getItem(`${location.pathname} ${key}`)); } catch { return null; }
}

function remember(key, value) {
  try { sessionStorage.setItem(`${location.pathname} ${key}`, JSON.stringify(value)); } catch { /* then Back starts afresh */ }
}
