// Checking an export, a line at a time.

const BATCH = 64; // proofs between two looks at the screen
const MOST_ROWS = 100;

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value && typeof value === "object") {
    const fields = Object.keys(value)
      .sort(byCodePoint)
      .map((key) => `${canonical(key)}:${canonical(value[key])}`);
    return `{${fields.join(",")}}`;
  }
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const byCodePoint = (one, other) => (toHex(utf8(one)) < toHex(utf8(other)) ? -1 : 1);

/** Windows PowerShell saves redirected output as UTF-16. */
async function* linesOf(file) {
  const start = toHex(new Uint8Array(await file.slice(0, 2).arrayBuffer()));
  const decoder = new TextDecoderStream({ fffe: "utf-16le", feff: "utf-16be" }[start] ?? "utf-8");
  const reader = file.stream().pipeThrough(decoder).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done;) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.filter((line) => line.trim());
  }
  if (rest.trim()) yield rest;
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/** Null if it is no export, or if `carryOn` says to stop. That is told how much is done, from 0 to 1. */
async function checkExport(file, carryOn) {
  const lines = linesOf(file);
  const header = parsed((await lines.next()).value);
  if (header?.format !== "pbp1") return null;
  const ledger = new Ledger();
  for await (const line of lines) {
    try {
      ledger.check(JSON.parse(line));
    } catch {
      ledger.fault("It is damaged, or followed by a damaged line.");
    }
    if (ledger.claims.length >= BATCH || ledger.entries % 1000 === 0) {
      ledger.checkSignatures();
      if (!(await carryOn(ledger.entries / header.entries))) return null;
    }
  }
  ledger.checkSignatures();
  if (header.entries !== ledger.entries || header.head !== ledger.head) {
    ledger.fault("The header does not match this last entry: entries are missing or changed.");
  }
  if (header.table !== ledger.terms.table || header.public_key !== ledger.terms.key) {
    ledger.fault("The header’s table or key is not the one that the game announced.", 0);
  }
  return ledger;
}

/** A house move may be called "secret" too. */
const isSecret = (entry) => entry.kind === "secret" && !entry.is_verb;

class Ledger {
  head = "0".repeat(64);
  terms = {};
  rows = [];
  claims = [];
  entries = 0;
  rolls = 0;
  faults = 0;
  hidden = 0;
  unworked = 0; // rolls whose totals this page cannot work out
  keys = new Set();
  #requests = new Map();
  #counts = { secret: 0, event: 0 };

  fault(text, entry = this.entries) {
    if (this.faults++ < MOST_ROWS) this.rows.push({ state: "bad", entry, text });
  }

  check(line) {
    const { parts, digest, head, ...body } = line;
    if (body.seq !== this.entries + 1) this.fault(`It follows #${this.entries}.`, body.seq);
    this.entries = body.seq;
    this.head = hashOf(["pbp1", this.head, body.seq, body.kind, digest].join("\n"));
    this.#counts.secret += isSecret(body);
    if (Object.keys(line).sort().join() === "digest,kind,seq") {
      this.hidden++;
      if (["roll", "open", "move", "terms"].includes(body.kind))
        this.fault("It is withheld, though it is no secret.");
      return;
    }
    if (head !== this.head) this.fault("It does not follow from the entries before it.");
    this.head = head;
    if (hashOf(canonical(body)) !== digest) this.fault("It has been changed.");
    if (Object.entries(parts).some(([name, part]) => hashOf(canonical(part)) !== body.digests[name])) {
      this.fault("Its words have been changed.");
    }
    if (body.public_key) {
      this.terms = {
        table: body.table,
        key: body.public_key,
        dialect: body.dialect,
        beacon: body.beacon_chain,
      };
      this.keys.add(body.public_key);
    }
    if (body.draws) this.#checkDice(body);
  }

  checkSignatures() {
    for (const claim of falseClaims(this.claims)) this.fault(claim.otherwise, claim.entry);
    this.claims = [];
  }

  #checkDice(body) {
    const { request, proof } = body;
    const known = this.#requests.get(request) ?? this.#openRequest(body);
    if (known.proof !== proof) this.fault(`It is a second result for ${request}.`);
    for (const { tag, sides, faces, rolls } of body.draws) {
      if (tag !== known.nextTag) this.fault(`It repeats or skips dice of ${request}.`);
      known.nextTag = tag + 1;
      if (sides.map(diceFrom(proof, tag)).join() !== faces.join())
        this.fault("It has faces that its proof does not give.");
      this.#checkTotals(rolls, diceFrom(proof, tag));
    }
  }

  #openRequest(body) {
    const { seq: entry, request, proof, beacon, post, beacon_round: round, asked_at: askedAt } = body;
    const source = isSecret(body) ? "secret" : request.startsWith("post:") ? "post" : "event";
    this.#counts.event += source === "event";
    const due = `${source}:${this.#counts[source] ?? post}`;
    if (request !== due) this.fault(`It rolls for ${request}, where ${due} was due.`);
    this.claims.push({
      ...proofClaim(this.terms, request, proof, beacon),
      entry,
      otherwise: "Its proof is wrong.",
    });
    if ((this.terms.beacon !== "none") !== Boolean(beacon)) {
      this.fault("Its beacon is not as the game announced.");
    } else if (beacon) {
      this.claims.push({
        ...beaconClaim(round, beacon),
        entry,
        otherwise: `Its beacon is not drand’s round ${round}.`,
      });
      if (round !== roundFor(Date.parse(askedAt) / 1000)) this.fault("Its beacon is of the wrong round.");
    }
    return this.#requests.set(request, { proof, nextTag: 0 }).get(request);
  }

  #checkTotals(rolls, die) {
    this.rolls += rolls.length;
    for (const [index, { expression, dialect, total }] of rolls.entries()) {
      try {
        if (workOut(expression, dialect, die).total !== total)
          this.fault(`It has a wrong total for ${expression}.`);
      } catch (error) {
        if (!(error instanceof Unknown)) throw error;
        this.unworked += rolls.length - index;
        return;
      }
    }
  }
}
