// The pbp1 scheme: signatures, the dice that they give, and commitments.

const SUITE = "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";
const { G1, G2, shortSignatures } = noble.bls12_381;

const utf8 = (text) => new TextEncoder().encode(text);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const hashOf = (text) => toHex(noble.sha256(utf8(text)));
const bigEndian = (number, bytes) => fromHex(number.toString(16).padStart(2 * bytes, "0"));

/** That `proof` is the signature of a request under the game's key. */
function proofClaim(terms, request, proof, beacon) {
  return {
    signature: proof,
    signed: utf8(["pbp1", terms.table, request, beacon].join("\n")),
    key: terms.key,
  };
}

function beaconClaim(round, beacon) {
  return { signature: beacon, signed: noble.sha256(bigEndian(round, 8)), key: DRAND.key };
}

function roundFor(seconds) {
  return Math.ceil((Math.floor(seconds / 60) * 60 + 120 - DRAND.genesis) / DRAND.period) + 1;
}

const timeOfRound = (round) => new Date(1000 * (DRAND.genesis + (round - 1) * DRAND.period));

/** Null unless it is the one spelling of a point other than the identity, which passes for any message. */
function pointOf(group, hex) {
  try {
    const point = group.Point.fromHex(hex);
    return !point.is0() && point.toHex(true) === hex ? point : null;
  } catch {
    return null;
  }
}

/** Checks many with one pairing for each key, and halves a batch that fails. */
function falseClaims(claims) {
  return [...new Set(claims.map((claim) => claim.key))].flatMap((hex) => {
    const key = pointOf(G2, hex);
    const pairs = claims
      .filter((claim) => claim.key === hex)
      .map((claim) => ({ claim, point: key && pointOf(G1, claim.signature) }));
    const wellFormed = pairs.filter((pair) => pair.point);
    for (const pair of wellFormed) pair.hashed = shortSignatures.hash(pair.claim.signed, SUITE);
    return [...pairs.filter((pair) => !pair.point), ...culprits(wellFormed, key)].map((pair) => pair.claim);
  });
}

function culprits(pairs, key) {
  if (!pairs.length) return [];
  // Weights that a forger cannot foresee, or two false signatures could be made to cancel out.
  const weights = pairs.map(() => BigInt(`0x1${toHex(crypto.getRandomValues(new Uint8Array(16)))}`));
  const sum = (name) =>
    noble.pippenger(
      G1.Point,
      pairs.map((pair) => pair[name]),
      weights,
    );
  if (shortSignatures.verify(sum("point"), sum("hashed"), key)) return [];
  if (pairs.length === 1) return pairs;
  const half = pairs.length >> 1;
  return [...culprits(pairs.slice(0, half), key), ...culprits(pairs.slice(half), key)];
}

/** The dice of a request's `tag`-th drawing command: sides in, face out. */
function diceFrom(proof, tag) {
  const words = [];
  let block = 0;
  const nextWord = () => {
    if (!words.length) {
      const seed = Uint8Array.of(...fromHex(proof), ...bigEndian(tag, 4), ...bigEndian(block++, 4));
      words.push(...toHex(noble.sha256(seed)).match(/.{8}/g));
    }
    return parseInt(words.shift(), 16);
  };
  return (sides) => {
    if (!(Number.isInteger(sides) && sides >= 1 && sides <= 2 ** 32)) throw new RangeError("no such die");
    for (;;) {
      const word = nextWord();
      if (word < 2 ** 32 - (2 ** 32 % sides)) return (word % sides) + 1;
    }
  };
}

/** Each commitment that the text opens, and whether its salt, seat and command give it. */
function openingsIn(text, table) {
  const opened = /Commitment ([0-9a-f]{64}) opens with salt ([0-9a-f]{64}), seat (\d+) and\s+[“"](.*)/g;
  return Array.from(text.matchAll(opened), ([, digest, salt, seat, rest]) => {
    const plain = rest.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replaceAll("…", "...");
    const command = Array.from(plain.matchAll(/"/g), (quote) => plain.slice(0, quote.index)).find(
      (each) =>
        toHex(noble.sha256(Uint8Array.of(...fromHex(salt), ...utf8(`${table}\n${seat}\n${each}`)))) ===
        digest,
    );
    return { digest, command, erased: plain.startsWith('(forgotten)"') };
  });
}
