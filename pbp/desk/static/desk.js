// Keeps the part of a page that is marked data-refresh="SECONDS" current. Every page works without it.
const region = document.querySelector("[data-refresh]");
let shown = region?.innerHTML;

function isInUse() {
  const typed = [...region.querySelectorAll("input:not([type=hidden])")];
  return region.querySelector("details[open]") || typed.some((field) => field.value || field.matches(":focus"));
}

async function refresh() {
  const answer = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById(region.id);
  if (!fresh || fresh.innerHTML === shown || isInUse()) return;
  const atTheEnd = scrollY > 0 && innerHeight + scrollY >= document.documentElement.scrollHeight - 80;
  shown = fresh.innerHTML;
  region.dataset.refresh = fresh.dataset.refresh;
  region.replaceChildren(...fresh.childNodes);
  if (atTheEnd) document.getElementById("write")?.scrollIntoView({ block: "end" });
}

function refreshLater() {
  setTimeout(async () => {
    if (!document.hidden) await refresh().catch(() => {}); // the desk may be restarting
    refreshLater();
  }, 1000 * region.dataset.refresh);
}

if (region) refreshLater();
