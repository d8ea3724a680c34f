// Checking pasted replies. A result is a list of rows, each "good", "bad" or "unsure".

const MARKER = /pbp1 #(\d+)(?:-(\d+))?(?: part (\d+)\/(\d+)| (status))? head [0-9a-f]{64}/g;
const OPENING = /pbp1 table (\S+) dialect (\w+) beacon (\w+) key\s([0-9a-f]{192})/g;
const PROOF = /((?:post|secret|event):\S+)\s(\w+)(?:\sbeacon\s(\w+)\sround\s(\d+))?((?:\s#\d+\/\d+)+)/g;

/** Without unseen characters, or the markup that comes with a post's source. */
function tidy(pasted) {
  return pasted
    .replace(
      /[\u200a-\u200d\u2060-\u2063\ufeff\r]|\[\/?[a-z]+(?:=[^\]]*)?\]|(?<!\\)(?:\*\*|~~)|^#+ (?=#)|^>!|!<\s*$/gim,
      "",
    )
    .replace(/\[([^\]]*)\]\(\S*\)/g, "$1")
    .replace(/\\(?=\W|_)/g, "")
    .replace(/[^\S\n]+/g, " ");
}

/** The latest terms in a pasted opening post, if it has any. */
function termsIn(pasted) {
  const found = [...tidy(pasted).matchAll(OPENING)].at(-1);
  return found && { table: found[1], dialect: found[2], beacon: found[3], key: found[4] };
}

/** Each reply's words and proofs. The parts of a long one are joined. */
function repliesIn(text) {
  const markers = [...text.matchAll(MARKER)];
  const replies = [];
  markers.forEach((marker, index) => {
    const [, first, last = first, part = 1, parts = 1, status] = marker;
    const from = index && markers[index - 1].index + markers[index - 1][0].length;
    const above = text.slice(from, marker.index).replace(/\*?Receipt\*?\s*$/, "");
    const body = index
      ? above.replace(/^(?:\s*(?:(?:post|secret|event):\S+|tags|secret|reveals) .*)*/, "")
      : above;
    const proofs = [...text.slice(marker.index, markers[index + 1]?.index).matchAll(PROOF)];
    const reply = { first: Number(first), last: Number(last), body, proofs, lacking: parts - 1 };
    const before = replies.at(-1);
    if (part > 1 && before?.lacking && before.last === reply.last) {
      Object.assign(before, { body: `${before.body.trim()} ${body.trim()}`, lacking: before.lacking - 1 });
    } else {
      replies.push(status ? { ...reply, proofs: [] } : reply);
    }
  });
  const after = text.slice(markers.at(-1)?.index ?? text.length);
  return markers.length ? [...replies, { first: 0, last: 0, body: after, proofs: [] }] : [];
}

/** A reply's words by entry number. Those before any number belong to 0. */
function passagesOf({ first, last, body }) {
  const passages = new Map();
  let [entry, start] = [0, 0];
  for (const found of body.matchAll(/^ ?#(\d+)(?=\s|$)/gm)) {
    if (found[1] > entry && found[1] >= first && found[1] <= last) {
      passages.set(entry, body.slice(start, found.index));
      [entry, start] = [Number(found[1]), found.index + found[0].length];
    }
  }
  return passages.set(entry, body.slice(start));
}

function checkReplies(pasted, terms) {
  const [text, used] = [tidy(pasted), new Map()];
  const rows = repliesIn(text).flatMap((reply) => checkReply(reply, terms, used));
  for (const { digest, command, erased } of openingsIn(text, terms.table)) {
    const start = `${digest.slice(0, 12)}…`;
    if (erased)
      rows.push({ state: "unsure", text: `The command behind commitment ${start} has been erased.` });
    else if (command === undefined)
      rows.push({ state: "bad", text: `Commitment ${start} does not open as shown.` });
    else
      rows.push({
        state: "good",
        text: `Commitment ${start} opens with “${command}”. The earlier post must have the same one.`,
      });
  }
  return rows;
}

function checkReply(reply, terms, used) {
  if (reply.lacking) {
    return [
      { state: "unsure", entry: reply.last, text: "This reply has several parts. Paste them all, in order." },
    ];
  }
  const passages = passagesOf(reply);
  const rows = [];
  for (const [, request, proof, beacon = "", round, shown] of reply.proofs) {
    const trouble = troubleWithProof(terms, request, proof, beacon, Number(round));
    const source = `${request}${beacon && `, drand round ${round} of ${minuteOf(timeOfRound(round))}`}`;
    for (const [, number, tag] of shown.matchAll(/#(\d+)\/(\d+)/g)) {
      const [entry, dice] = [Number(number), `${request}/${tag}`];
      const twice = (used.get(dice) ?? entry) !== entry && `It is a second result for ${request}.`;
      const rolls = rollsIn(passages.get(entry) ?? "");
      const text = trouble || twice || (!rolls.length && "It has a proof, but its roll is not there.");
      const checked = text
        ? [{ state: "bad", text }]
        : checkRolls(rolls, terms, diceFrom(proof, Number(tag)));
      rows.push(...checked.map((row) => ({ ...row, entry, source })));
      used.set(dice, entry);
      passages.delete(entry);
    }
  }
  for (const [entry, words] of passages) {
    for (const { expression } of rollsIn(words).filter((roll) => /\dd[\d(F%]/i.test(roll.expression))) {
      rows.push({ state: "bad", entry, expression, text: "This roll has no proof in what was pasted." });
    }
  }
  return rows.sort((one, other) => one.entry - other.entry);
}

const minuteOf = (time) =>
  isNaN(time) ? "no date" : `${time.toISOString().slice(0, 16).replace("T", " ")} UTC`;

function troubleWithProof(terms, request, proof, beacon, round) {
  if (terms.beacon && (terms.beacon !== "none") !== Boolean(beacon)) {
    return beacon
      ? "It has a beacon, but the opening post announces none."
      : "It lacks the beacon that the game promised.";
  }
  if (beacon && falseClaims([beaconClaim(round, beacon)]).length)
    return `Its beacon is not drand’s round ${round}.`;
  if (falseClaims([proofClaim(terms, request, proof, beacon)]).length) {
    return "Its proof is not the one that this key gives. If the game has changed its key, paste the post that said so.";
  }
  return "";
}

function checkRolls(rolls, terms, die) {
  let lost = false; // after a roll that cannot be worked out, nobody knows where the next one's dice begin
  return rolls.map(({ expression, rest }) => {
    try {
      if (lost) throw new Unknown();
      const result = workOut(expression, terms.dialect ?? "avrae", die);
      if (showsTruly(rest, result)) return { state: "good", expression, result };
      const shown = rest
        .split(/ · |\n/)[0]
        .trim()
        .slice(0, 80);
      return {
        state: "bad",
        expression,
        result,
        text: `That is what the proof gives, but the reply shows ${shown}.`,
      };
    } catch (error) {
      if (!(error instanceof Unknown)) throw error;
      lost = true;
      return {
        state: "unsure",
        expression,
        text: "The proof is true, but this page cannot work out these dice.",
      };
    }
  });
}
