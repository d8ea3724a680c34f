// The common part of the dice notation. What lies outside it is left to `pbp verify`, never guessed at.

class Unknown extends Error {}

const TERM = /^(\d+)d(\d+|F(?!\.)|\(66\))(!(?![!p<>=\d]))?(?:([kdp])([hl])(\d+))?(?:>=(\d+))?/;
const MOST_DICE = 1000;

/** Gives the total, and the working as pieces: text, or dice with `face` and `kept`. */
function workOut(expression, dialect, die) {
  let rest = expression;
  const take = (pattern) => {
    const found = rest.match(pattern);
    rest = rest.slice(found?.[0].length ?? 0);
    return found;
  };
  const operations = {
    "+": ["+", (left, right) => left + right],
    "-": ["−", (left, right) => left - right],
    "*": ["×", (left, right) => left * right],
    "/": ["÷", (left, right) => Math.floor(left / right)],
  };
  const chain = (signs, operand) => () => {
    let { total, pieces } = operand();
    for (let sign; (sign = take(signs));) {
      const [[printed, operate], right] = [operations[sign[0]], operand()];
      total = operate(total, right.total);
      pieces = [...pieces, ` ${printed} `, ...right.pieces];
    }
    return { total, pieces };
  };
  const product = chain(dialect === "avrae" ? /^\*/ : /^[*/]/, factor);
  const sum = chain(/^[-+]/, product);

  function factor() {
    let found;
    if ((found = take(TERM))) return rollTerm(found, dialect, die);
    if ((found = take(/^\d+/))) return { total: Number(found[0]), pieces: [found[0]] };
    if (take(/^-/)) {
      const { total, pieces } = factor();
      return { total: -total, pieces: ["−", ...pieces] };
    }
    if (!(found = take(/^[({]/))) throw new Unknown();
    const items = [sum()];
    while (take(/^,/)) items.push(sum());
    const closing = take(/^[)}]/);
    if (!closing) throw new Unknown();
    const pieces = items.flatMap((item) => [", ", ...item.pieces]).slice(1);
    return {
      total: items.reduce((total, item) => total + item.total, 0),
      pieces: [found[0], ...pieces, closing[0]],
    };
  }

  const result = sum();
  if (rest || !Number.isSafeInteger(result.total)) throw new Unknown();
  return result;
}

function rollTerm([, count, name, explodes, keeps, end, number, atLeast], dialect, die) {
  const special = { F: () => die(3) - 2, 66: () => 10 * die(6) + die(6), "(66)": () => die(66) }[name];
  if (
    count > MOST_DICE ||
    name < 1 ||
    name > 1e6 ||
    (special && explodes) ||
    (atLeast && dialect === "avrae")
  ) {
    throw new Unknown();
  }
  const draw = () => ({ face: special ? special() : die(Number(name)), kept: true });
  const pool = Array.from({ length: Number(count) }, draw);
  for (let last of explodes ? [...pool] : []) {
    while (last.face === Number(name)) {
      if (pool.push((last = draw())) > MOST_DICE) throw new Unknown();
    }
  }
  if (keeps) {
    const ranked = [...pool].sort((one, other) =>
      end === "h" ? other.face - one.face : one.face - other.face,
    );
    ranked.forEach((each, place) => (each.kept = place < Number(number) === (keeps === "k")));
  }
  const worth = (each) => (atLeast ? Number(each.face >= Number(atLeast)) : each.face);
  return {
    total: pool.filter((each) => each.kept).reduce((total, each) => total + worth(each), 0),
    pieces: [pool],
  };
}

const NUMBER = /(?:[−-]\s*)?\d+(?:\.\d+)?/g;
const plainNumber = (text) => text.replace(/\s/g, "").replace("−", "-");
const numbersIn = (text) => (text.match(NUMBER) ?? []).map(plainNumber);

/** Each `expression → …` of a text, with all that follows it up to the next. */
function rollsIn(text) {
  const found = [...text.matchAll(/(?<!\S)(\S+)\s+→/g)];
  return found.map((roll, index) => ({
    expression: roll[1],
    rest: text.slice(roll.index + roll[0].length, found[index + 1]?.index),
  }));
}

/** Whether the words after an arrow have the result's numbers, in whatever wording. */
function showsTruly(rest, { total, pieces }) {
  const written = (piece) =>
    Array.isArray(piece) ? `(${piece.map((each) => each.face).join(", ")})` : piece;
  const wanted = numbersIn(pieces.map(written).join(""));
  const shown = [...rest.matchAll(NUMBER)].slice(0, wanted.length);
  if (shown.map((number) => plainNumber(number[0])).join() !== wanted.join()) return false;
  const tail = rest.slice(shown.at(-1).index + shown.at(-1)[0].length);
  const ending = tail.match(
    /^([^=·,;:.\n]*)=\s*([−-]?\d+(?:\.\d+)?)(?: · (success|failure) vs (≤|<|>|)(−?\d+))?/,
  );
  if (!ending) return !/^[^\d)}]*,\s*[−+]?\d/.test(tail);
  const [, between, shownTotal, verdict, sign, target] = ending;
  const against = verdict && Number(plainNumber(target));
  const met = { "": total >= against, "≤": total <= against, "<": total < against, ">": total > against }[
    sign
  ];
  return (
    !/\d/.test(between) &&
    Number(plainNumber(shownTotal)) === total &&
    (!verdict || met === (verdict === "success"))
  );
}
