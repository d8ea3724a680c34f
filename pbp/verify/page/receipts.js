// Reading receipts, as text or in a link.

const MARKER = /pbp1 #(\d+)(?:-(\d+))?(?: part (\d+)\/(\d+)| (status))? head [0-9a-f]{64}/;
const LINES = {
  opening: /^pbp1 table (\S+) dialect (\w+) beacon (\w+) key ([0-9a-f]{192})$/,
  under: /^under (\S+) (\w+)$/,
  proof: /^((?:post|secret|event):\S+) (\w+)(?: beacon (\w+) round (\d+))?((?: #\d+\/\d+)+)$/,
  note: /^(tags|rolls|secret|sealed|commits|reveals|undoes|flags|announces|repeats|system|forms|threads|from|to) (.+)$/,
  seal: /^seal ([1-9]\d*) ([0-9a-f]{64}) ([0-9a-f]{96})$/,
};
const MOST_BYTES = 2e5;

class Receipt {
  proofs = [];
  notes = [];

  constructor(marker, body) {
    const [line, first, last = first, part = 1, parts = 1, status] = marker;
    Object.assign(this, {
      first: +first,
      last: +last,
      part: +part,
      parts: +parts,
      status,
      body,
      lines: [line],
    });
    this.label = `✓ ${status ?? (marker[3] ? `${last} (${part}/${parts})` : first === last ? first : `${first}–${last}`)}`;
  }

  /** Adds the line, if it is one of a receipt's. A seal is its last. */
  take(line) {
    if (this.seal || !line) return !line;
    const kind = Object.keys(LINES).find((each) => LINES[each].test(line));
    if (!kind) return false;
    const [, a, b, c, d, e] = line.match(LINES[kind]);
    if (kind === "opening") this.terms = { table: a, dialect: b, beacon: c, key: d };
    if (kind === "under") this.under = { table: a, dialect: b };
    if (kind === "proof") this.proofs.push({ request: a, proof: b, beacon: c ?? "", round: d, shown: e });
    if (kind === "note") this.notes.push([a, b]);
    if (kind === "seal") this.seal = { since: Number(a), check: b, signature: c };
    else this.lines.push(line);
    return true;
  }

  noted(topic) {
    return this.notes.filter((note) => note[0] === topic).map((note) => note[1]);
  }
}

/** The receipts in a text, each with the words above it, and whatever follows the last. */
function receiptsIn(text) {
  const receipts = [];
  let body = [];
  for (const line of text.split("\n").map((each) => each.replace(UNSEEN, "").replace(/\s+/g, " ").trim())) {
    const marker = line.match(MARKER);
    if (marker) {
      const above = [...body, line.slice(0, marker.index)].join("\n").trim();
      receipts.push(new Receipt(marker, above.replace(/Receipt$/, "").trim()));
      body = [line.slice(marker.index + marker[0].length)].filter(Boolean);
    } else if (body.length || !receipts.at(-1)?.take(line)) {
      body.push(line);
    }
  }
  return { receipts, rest: body.join("\n").trim() };
}

/** Null if the address is damaged. */
async function receiptAt(address) {
  const bytesOf = (field) =>
    Uint8Array.from(atob(field.replaceAll("-", "+").replaceAll("_", "/")), (sign) => sign.charCodeAt(0));
  try {
    const [packed, ...hashes] = address.split("#pbp1.")[1].split(".").map(bytesOf);
    const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
    const reader = unpacked.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let read; text.length < MOST_BYTES && !(read = await reader.read()).done;) text += read.value;
    const [lines, ...words] = text.split("\n\n");
    const { receipts } = receiptsIn(lines.replaceAll("\0", () => toHex(hashes.shift())));
    if (hashes.length || receipts.length !== 1 || !receipts[0].seal) return null;
    return Object.assign(receipts[0], { written: words.join("\n\n") });
  } catch {
    return null;
  }
}

/** Of one reading of what was pasted. `damaged` counts the links that hold no receipt, or another's. */
async function receiptsOf(pieces) {
  const receipts = [];
  let [above, damaged] = ["", 0];
  for (const piece of pieces) {
    if (!piece.address) {
      const asText = receiptsIn(piece);
      receipts.push(...asText.receipts);
      above = asText.rest;
      continue;
    }
    const receipt = await receiptAt(piece.address);
    const isLabel = (text) => tokensOf(text).join() === tokensOf(receipt.label).join();
    if (!receipt || !isLabel(piece.label ?? receipt.label)) {
      damaged++;
    } else if (piece.label !== undefined) {
      receipts.push(Object.assign(receipt, { body: above, knowsStrikes: true }));
    } else {
      // An address by itself: clicked, or pasted under the reply's plain text.
      const lines = above.split("\n");
      const body = lines.slice(0, isLabel(lines.at(-1)) ? -1 : undefined).join("\n");
      receipts.push(Object.assign(receipt, { body, isAlone: !body }));
    }
  }
  return { receipts, rest: above, damaged };
}

/** The reading in which most seals fit. */
async function readPasted(pasted, isRendered = false) {
  const readings = await Promise.all(readingsOf(pasted, isRendered).map(receiptsOf));
  const fitting = ({ receipts }) => receipts.filter((each) => each.seal && wordsOf(each)).length;
  return readings.reduce((best, other) => (fitting(other) > fitting(best) ? other : best));
}

/** Null if the sealed words are not above the receipt. `before` has what was copied with them. */
function wordsOf({ body, seal, written }) {
  const lines = body.split("\n");
  for (let start = 0; start < Math.min(lines.length, 100); start++) {
    const text = lines.slice(start).join("\n");
    const found = compared(text, seal.check, written);
    if (found) return { ...found, text, before: lines.slice(0, start).join("\n") };
  }
  return null;
}
