// The seal on a post's words. pbp/proofs/seals.py does the same, and both are tested on one set of vectors.

const [STRUCK, UNSTRUCK] = ["\ufdd8", "\ufdd9"];
// Not the right-to-left signs, which can show 15 as 51.
const UNSEEN =
  /(?![\u200f\u202b\u202e\u2067])[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200a-\u200f\u202a-\u202e\u2060-\u206f\ufe0e\ufe0f\ufeff]/g;
const EMOJI =
  "\\xa9\\xae\\u203c\\u2049\\u2122\\u2139\\u2194-\\u2199\\u21a9\\u21aa\\u24c2\\u25aa\\u25ab\\u25b6\\u25c0\\u25fb-\\u25fe\\u2934\\u2935\\u3030\\u303d\\u3297\\u3299" +
  "\\u231a-\\u23ff\\u2600-\\u2604\\u2607-\\u266e\\u2670-\\u2712\\u2714-\\u2716\\u2718-\\u27bf\\u2b00-\\u2bff\\u{1f000}-\\u{1faff}";
const SMILIES = new RegExp(`(?:[${EMOJI}][\\u{e0020}-\\u{e007f}]*|:[a-z][a-z0-9_+-]*:(?:t[2-6]:)?)+`, "gu");
const TYPOGRAPHY = { "−": "-", "–": "--", "—": "---", "…": "...", "±": "+-", "→": "->", "←": "<-" };
const WORD = "[A-Za-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u1fff*#■█]+";
const TOKEN = new RegExp(
  `[0-9]+|${WORD}|[^\\t-\\r \\xa0\\u2000-\\u2009\\u2028\\u2029\\u202f\\u205f\\u3000]`,
  "gu",
);
const OTHER_MASKS = /[[<(]censored[\]>)]|(?<![#@$%&*!])[#@$%&*!]{2,}[#@$%&*]/gi;
const SUM_LIMIT = 2n ** 96n;

function tokensOf(text) {
  const plain = text
    .replace(UNSEEN, "")
    .normalize("NFC")
    .replace(/@|(?<![A-Za-z0-9])u\//g, "")
    .replace(SMILIES, "☺")
    .replace(/[“”„«»]/g, '"')
    .replace(/[‘’‚]/g, "'")
    .replace(/[−–—…±→←]/g, (sign) => TYPOGRAPHY[sign])
    .replace(/([.?!])\1+/g, "$1$1")
    .replace(/,+/g, ",");
  return plain.match(TOKEN) ?? [];
}

const unstruck = (tokens) => tokens.filter((token) => token !== STRUCK && token !== UNSTRUCK);
const isWord = (text) => new RegExp(`^${WORD}$`).test(text);
const hasMask = (token) => /[*#■█]/.test(token);
const valueOf = (token) => BigInt(`0x${toHex(utf8(token).slice(0, 12))}`);
const sumOf = (tokens) => tokens.reduce((sum, token) => sum + valueOf(token), 0n) % SUM_LIMIT;

function checkOf(tokens) {
  const [words, struck] = [unstruck(tokens), tokens].map((each) => hashOf(each.join(" ")));
  return words.slice(0, 32) + struck.slice(0, 8) + sumOf(unstruck(tokens)).toString(16).padStart(24, "0");
}

function sealClaim(terms, { lines, seal }) {
  const signed = ["pbp1 seal", terms.table, tokensOf(lines.join("\n")).join(" "), seal.since, seal.check];
  return { signature: seal.signature, signed: utf8(signed.join("\n")), key: terms.key };
}

/** Null if that is not the sealed text. Else `masked` has the words of it that a word filter hides. */
function compared(shown, check, written = "") {
  const fits = (tokens) => checkOf(tokens).slice(0, 32) === check.slice(0, 32);
  const verdict = (tokens, masked) => ({ masked, sameStrikes: checkOf(tokens) === check });
  if (fits(tokensOf(shown))) return verdict(tokensOf(shown), []);
  const tokens = tokensOf(shown.replace(OTHER_MASKS, (mask) => (isWord(mask) ? mask : "***")));
  const words = unstruck(tokens);
  for (const original of guesses(words, check, written)) {
    if (original.length !== words.length || !fits(original)) continue;
    const hidden = original.filter((word, at) => word !== words[at]);
    if (!original.every((word, at) => word === words[at] || isMaskOf(words[at], word))) continue;
    const restored = tokens.map((token) => (unstruck([token]).length ? original.shift() : token));
    return verdict(restored, [...new Set(hidden)]);
  }
  return null;
}

/** The letters that a mask leaves must be the word's own, or `Success*` would pass for `failure`. */
function isMaskOf(shown, word) {
  if (!hasMask(shown) || !isWord(word)) return false;
  const [letters, [first, ...middle]] = [word.toLowerCase(), shown.toLowerCase().split(/[*#■█]+/)];
  const last = middle.pop();
  let end = first.length;
  for (const piece of middle) {
    const start = letters.indexOf(piece, end + 1);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return letters.startsWith(first) && letters.slice(end + 1).endsWith(last) && end < letters.length;
}

function* guesses(words, check, written) {
  yield unstruck(tokensOf(written));
  const lacking = BigInt(`0x${check.slice(40)}`) + SUM_LIMIT - sumOf(words);
  for (const mask of [...new Set(words.filter(hasMask))].slice(0, 10)) {
    const count = BigInt(words.filter((word) => word === mask).length);
    for (let carried = 0n; carried < count && carried < 100n; carried++) {
      const all = ((lacking + count * valueOf(mask)) % SUM_LIMIT) + carried * SUM_LIMIT;
      if (all % count) continue;
      const word = new TextDecoder().decode(bigEndian(all / count, 12)).replace(/^\0+/, "");
      if (word) yield words.map((each) => (each === mask ? word : each));
    }
  }
}
