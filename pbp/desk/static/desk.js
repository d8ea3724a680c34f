// Every page works without this script. With it:
// - a part that has an id and data-refresh="SECONDS" keeps itself current. It is read from the page's own
//   address, or from the one in a data-from. Give an id to each item of a list that holds a form or opens.
// - a form is sent once, however often its button is clicked.
// - what is half typed in a form with data-keep comes back after another button or page, in that tab.
// - a button with data-copy="ID" copies the text of that element.

const FIELDS = "input, select, textarea";
const LONGEST_ANSWER = 20_000; // all in milliseconds
const BETWEEN_SENDINGS = 10_000;
const COPIED_FOR = 2_000;

// What the reader is in the middle of

const touched = new WeakSet();
addEventListener("input", (event) => touched.add(event.target));

function isEdited(field) {
  if (!touched.has(field)) return false;
  if (field.options) return [...field.options].some((option) => option.selected !== option.defaultSelected);
  return field.value !== field.defaultValue || field.checked !== field.defaultChecked;
}

// A form's hidden fields say what its writer saw, so they must not change under what is half typed.
function isBeingFilledIn(field) {
  return field.matches(":focus") || [...(field.form?.elements ?? [field])].some(isEdited);
}

function mustStay(node) {
  if (!(node instanceof Element)) return false;
  if ([node, ...node.querySelectorAll(FIELDS)].some(isEdited)) return true;
  const isSelected = !getSelection().isCollapsed && getSelection().containsNode(node, true);
  return Boolean(node.id) && (isSelected || node.matches("details[open], :has(details[open])"));
}

// Changing a part in place, so that the browser keeps its focus, selection and scrolling

// Not node.id: in a form, a field of that name takes its place.
const idOf = (node) => node.getAttribute?.("id");
const kindOf = (node) => `${node.nodeName} ${idOf(node) ?? [node.classList?.[0], node.getAttribute?.("name")]}`;
const LIKENESSES = [
  (node) => `${kindOf(node)} ${node.textContent}`,
  (node) => `${kindOf(node)} ${node.textContent.match(/\S+/)}`,
  kindOf,
];

// Which shown node each fresh one stands for. The closest likenesses are paired first.
function paired(shown, fresh) {
  const pairs = new Map();
  const unpaired = new Set(shown);
  for (const likeness of LIKENESSES) {
    const waiting = Map.groupBy(unpaired, likeness);
    for (const node of fresh.filter((each) => !pairs.has(each))) {
      const twin = waiting.get(likeness(node))?.shift();
      if (unpaired.delete(twin)) pairs.set(node, twin);
    }
  }
  return [pairs, unpaired];
}

function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element)) return void (shown.data = fresh.data);
  if (shown.matches(FIELDS) ? isBeingFilledIn(shown) : shown.matches("[data-copied]")) return;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || shown.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  updateChildren(shown, [...fresh.childNodes]);
}

function updateChildren(parent, fresh) {
  const [pairs, unpaired] = paired(parent.childNodes, fresh);
  for (const node of unpaired) if (!mustStay(node)) node.remove();
  let next = parent.firstChild;
  for (const node of fresh) {
    const twin = pairs.get(node);
    // White space makes way for elements, since an element that is moved loses what is in use in it.
    while (twin instanceof Element && next !== twin && (next instanceof Text || unpaired.has(next))) {
      next = next.nextSibling;
    }
    if (twin === next) next = next.nextSibling;
    else parent.insertBefore(twin ?? node, next);
    if (twin) update(twin, node);
  }
}

function keepingThePlace(change) {
  const focused = document.activeElement;
  const isInView = (element) => {
    const { top, height } = element.getBoundingClientRect();
    return height > 0 && top >= 0 && top < innerHeight;
  };
  const marks = document.querySelectorAll("#write, :is(input, select, textarea):focus");
  const items = scrollY > 0 ? document.querySelectorAll("[data-refresh] [id]") : [];
  const mark = [...marks, ...items].find(isInView);
  const top = mark?.getBoundingClientRect().top;
  change();
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (mark?.isConnected) scrollBy(0, mark.getBoundingClientRect().top - top);
}

// Refreshing

const regions = () => [...document.querySelectorAll("[id][data-refresh]")];
const source = () => document.querySelector("[data-from]")?.dataset.from ?? location.href;
const warning = Object.assign(document.createElement("p"), { className: "notice bad stale", role: "alert" });
let currentAt = new Date();
let timer;

// Gives the reason, if the page could not be brought up to date.
async function refresh() {
  const asked = source();
  const answer = await fetch(asked, { signal: AbortSignal.timeout(LONGEST_ANSWER) });
  if (answer.status === 401) return "You are signed out.";
  if (answer.status >= 500) return "The desk has a fault, or is restarting.";
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (asked !== source()) return;
  const parts = regions().map((shown) => [shown, page.getElementById(shown.id)]);
  keepingThePlace(() => parts.forEach(([shown, fresh]) => fresh && update(shown, fresh)));
  if (parts.some(([, fresh]) => !fresh)) return "Open it again.";
}

async function refreshAndTell() {
  timer = undefined;
  if (!document.hidden) {
    const trouble = await refresh().catch(() => "The desk does not answer.");
    if (trouble) {
      const time = currentAt.toLocaleTimeString([], { timeStyle: "short" });
      const words = `This page has not been current since ${time}. ${trouble}`;
      if (warning.textContent !== words) warning.textContent = words;
      if (!warning.isConnected) document.body.append(warning);
    } else {
      currentAt = new Date();
      warning.remove();
    }
  }
  refreshLater();
}

function refreshLater() {
  const waits = regions().map((region) => 1000 * region.dataset.refresh);
  if (waits.length) timer = setTimeout(refreshAndTell, Math.min(...waits));
}

refreshLater();
document.addEventListener("visibilitychange", () => {
  if (document.hidden || timer === undefined) return;
  clearTimeout(timer);
  refreshAndTell();
});

// Sending a form once

let sentAt = new WeakMap();
addEventListener("pageshow", () => (sentAt = new WeakMap()));
addEventListener("input", (event) => sentAt.delete(event.target.form));
addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt.get(event.target) < BETWEEN_SENDINGS) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
// The second click of two may land on the page that the first one brought.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

// Keeping a draft

for (const form of document.querySelectorAll("form[data-keep]")) {
  // The form's key differs for each sign-in, so nobody is shown another's draft.
  const name = `${form.action} ${form.elements.key.value}`;
  const fields = [...form.querySelectorAll("textarea, [type=checkbox]")];
  const draft = JSON.parse(sessionStorage.getItem(name));
  if (draft && !form.querySelector("textarea").value) {
    fields.forEach((field, place) => touched.add(Object.assign(field, draft[place])));
  }
  form.addEventListener("input", () => {
    sessionStorage.setItem(name, JSON.stringify(fields.map(({ value, checked }) => ({ value, checked }))));
  });
  form.addEventListener("submit", () => sessionStorage.removeItem(name));
}

// Copying

addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  event.preventDefault();
  if ("copied" in button.dataset) return;
  const source = document.getElementById(button.dataset.copy);
  const label = button.textContent;
  button.dataset.copied = "";
  button.ariaLive = "polite";
  try {
    await navigator.clipboard.writeText(source.value ?? source.innerText);
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
  setTimeout(() => {
    button.textContent = label;
    delete button.dataset.copied;
  }, COPIED_FOR);
});
