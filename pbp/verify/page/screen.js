// The page itself. All that was pasted is shown as text, never as markup.

const byId = (id) => document.getElementById(id);
const counted = (number, one, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
const STATES = { good: ["✓", "True"], bad: ["✗", "Fault"], unsure: ["?", "Not checked"] };
let latest = 0; // the check whose result is wanted

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children.filter(Boolean));
  return made;
}

function sign(state) {
  const made = element("span", "sign", STATES[state][0]);
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", STATES[state][1]);
  return made;
}

function rowOf({ state, entry, expression, result, text, source }) {
  const die = (each) => element(each.kept ? "span" : "s", "die", `${each.face}`.replace("-", "−"));
  const working = result?.pieces.flatMap((piece) => (Array.isArray(piece) ? piece.map(die) : piece)) ?? [];
  const total = result ? [" =\u00a0", element("strong", "", `${result.total}`.replace("-", "−"))] : [];
  const roll = [
    entry && element("span", "entry", `#${entry}`),
    expression,
    result && " → ",
    ...working,
    ...total,
  ];
  const lines = [
    roll.some(Boolean) && element("p", "roll", ...roll),
    text && element("p", "", text),
    source && element("p", "source", source),
  ];
  return element("li", state, sign(state), element("div", "", ...lines));
}

function show({ state, title, words, rows = [], checked = [], unchecked = [] }) {
  byId("verdict").className = state;
  byId("verdict").replaceChildren(
    sign(state),
    element("div", "", element("h2", "", title), element("p", "", words)),
  );
  byId("rows").replaceChildren(...rows.map(rowOf));
  for (const [id, items] of Object.entries({ checked, unchecked })) {
    byId(id).replaceChildren(...items.filter(Boolean).map((item) => element("li", "", item)));
  }
  byId("scope").hidden = !checked.length;
  byId("progress").hidden = true;
  byId("result").hidden = false;
  byId("result").scrollIntoView({ block: "nearest" });
}

const ask = (title, words) => show({ state: "unsure", title, words });

function givenTerms() {
  const [table, key] = ["table", "key"].map((id) => tidy(byId(id).value).replace(/\s/g, ""));
  return termsIn(byId("opening").value) ?? (table && key ? { table, key: key.toLowerCase() } : null);
}

function showReplies() {
  const [pasted, terms] = [byId("reply").value, givenTerms()];
  if (pasted.trimStart().startsWith("{")) return showExport(new Blob([pasted]));
  latest++;
  if (!repliesIn(tidy(pasted)).length) {
    return ask(
      "That has no receipt",
      "Copy the whole reply, down to its last line. If the receipt is folded, open it first.",
    );
  }
  if (!terms) {
    return ask(
      "The game’s key is needed",
      "Paste the bot’s opening post too, with the line that begins “pbp1 table”.",
    );
  }
  if (!pointOf(G2, terms.key))
    return ask("That is no key", "A key has 192 letters and digits. Copy it again.");
  const rows = checkReplies(pasted, terms);
  if (!rows.length)
    return ask("There are no dice in that", "A secret roll can be checked once it is revealed.");
  const [bad, unsure] = ["bad", "unsure"].map((state) => rows.filter((row) => row.state === state).length);
  const rolls = rows.filter((row) => row.state === "good" && row.result).length;
  const verdict = bad
    ? {
        state: "bad",
        title: "This does not check out",
        words: `${counted(bad, "fault")} in what was pasted.`,
      }
    : unsure
      ? {
          state: "unsure",
          title: "Checked only in part",
          words: `No fault was found, but ${counted(unsure, "thing")} could not be checked here.`,
        }
      : {
          state: "good",
          title: rolls ? "These dice are true" : "This checks out",
          words: `${counted(rolls, "roll")} of table ${terms.table}, worked out again from the proof.`,
        };
  show({
    ...verdict,
    rows,
    checked: [
      `Each proof, against the key that begins ${terms.key.slice(0, 12)}.`,
      "The faces and totals of the rolls with a tick, and that no roll lacks a proof.",
      pasted.includes("beacon") && "That the beacon is drand’s, for the round shown.",
    ],
    unchecked: [
      "Who posted this. Copy both posts from the bot’s own account.",
      "That the request is the player’s post, and the roll is what its tag asked for.",
      "Which dice were struck out, and what the game’s rules made of the result.",
      pasted.includes("beacon") &&
        "That the round came two minutes or so after the request. Compare the times.",
      "That no other reply is missing or rolled twice.",
    ],
  });
}

async function showExport(file) {
  const mine = ++latest;
  byId("result").hidden = true;
  const ledger = await checkExport(file, async (done) => {
    Object.assign(byId("progress"), { hidden: mine !== latest, value: Math.min(done, 1) || 0 });
    await new Promise((resume) => setTimeout(resume));
    return mine === latest;
  });
  if (mine !== latest) return;
  if (!ledger) return ask("That is no export", "The GM makes one with: pbp export GAME --format jsonl");
  const counts = `${counted(ledger.entries, "entry", "entries")} and ${counted(ledger.rolls, "roll")}`;
  show({
    state: ledger.faults ? "bad" : "good",
    title: ledger.faults ? "This export does not check out" : "This export agrees with itself",
    words: `${ledger.faults ? `${counted(ledger.faults, "fault")} in ` : ""}${counts} of table ${ledger.terms.table ?? "unknown"}.`,
    rows: ledger.rows.sort((one, other) => one.entry - other.entry),
    checked: [
      "That the entries are numbered without gaps, and chained by their hashes.",
      `Each proof and beacon, against ${ledger.keys.size > 1 ? `the ${ledger.keys.size} keys that the game has had` : "the export’s own key"}.`,
      `Every face${ledger.unworked ? ", and the totals of the common kinds of roll" : " and total"}.`,
      "That no request has two results.",
    ],
    unchecked: [
      `That this is the game in the thread. There the key must begin ${ledger.terms.key?.slice(0, 12)}, and the head at #${ledger.entries} must begin ${ledger.head?.slice(0, 12)}.`,
      ledger.unworked &&
        `The totals of ${counted(ledger.unworked, "roll")} in a notation that this page lacks.`,
      ledger.hidden && `${counted(ledger.hidden, "entry", "entries")} that the export keeps secret.`,
      "That revealed secrets match their commitments.",
    ],
  });
}

byId("replies").addEventListener("submit", (event) => {
  event.preventDefault();
  showReplies();
});
byId("example").addEventListener("click", () => {
  for (const id of ["opening", "reply"]) byId(id).value = byId(`example-${id}`).content.textContent;
  showReplies();
});
byId("file").addEventListener("change", ({ target }) => target.files[0] && showExport(target.files[0]));
// A verdict must never stand beside text that it was not given for.
byId("replies").addEventListener("input", () => (byId("result").hidden = true));
