// The address says what is shown and the history holds the place, so Back and reloading work.
const leftAt = new Map(); // the place in each view, by its address
let view = null;
let followed = []; // the marks that are being stepped through
let current = null;
let saving = null;

const addressOf = (shown) => shown.dataset.subject ?? shown.id;

function savePlace() {
  clearTimeout(saving);
  leftAt.set(addressOf(view), placeIn(view));
  const stepping = current && [current.id, one("#followed").hash.slice(1)];
  const focused = all("a", view).indexOf(document.activeElement);
  history.replaceState({ place: leftAt.get(addressOf(view)), stepping, focused }, "");
}

function go(address) {
  savePlace();
  history.pushState(null, "", address);
  route();
}

function route() {
  const id = location.hash.slice(1);
  const subject = subjectAt(id);
  const from = view?.dataset.subject;
  if (subject) listMentions(subject);
  const target = document.getElementById(id);
  show(subject ? one("#mentions") : target?.closest(".view:not(#mentions)") ?? one("#cast"));
  const { place, stepping, focused } = history.state ?? {};
  all("a", view)[focused]?.focus({ preventScroll: true });
  if (stepping) follow(document.getElementById(stepping[0]), subjectAt(stepping[1]));
  else if (!place && target?.matches("mark")) follow(target, from);
  if (place || !target || target === view) return returnTo(view, place ?? leftAt.get(addressOf(view)));
  if (target.tabIndex < 0 && target.matches("h3")) target.focus({ preventScroll: true });
  settle(() => target.scrollIntoView({ block: target.matches("mark") ? "center" : "start" }));
}

function show(next) {
  clearTimeout(saving);
  all(".view").forEach((each) => { each.hidden = each !== next; });
  all("nav a").forEach((link) => link.toggleAttribute("aria-current", link.hash === `#${next.id}`));
  one("nav a[aria-current]")?.setAttribute("aria-current", "page");
  one("#stepper").hidden = next.id !== "text" || !followed.length;
  if (view) next.focus({ preventScroll: true });
  view = next;
}

function follow(mark, subject) {
  current?.classList.remove("current");
  current = mark;
  mark?.classList.add("current");
  const { character, name } = mark?.dataset ?? {};
  subject ??= character ? `character${character}` : `name${name}`;
  followed = mark ? marksOf(subject) : [];
  if (!mark && one("#stepper").contains(document.activeElement)) view.focus({ preventScroll: true });
  one("#stepper").hidden = !mark || view.id !== "text";
  if (!mark) return;
  Object.assign(one("#followed"), { textContent: nameOf(subject), href: `#${subject}` });
  one("output").textContent = `${followed.indexOf(mark) + 1} of ${followed.length}`;
}

// From the current mention if it is in sight, and else from the reader's place.
function step(by) {
  const { top, bottom } = current.getBoundingClientRect();
  let index = followed.indexOf(current) + by;
  if (bottom <= belowHeader() || top >= innerHeight) {
    const here = blockAtTop(view);
    const isLater = (mark) => here.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
    index = followed.filter((mark) => !isLater(mark)).length - (by < 0);
  }
  follow(followed.at(index % followed.length), one("#followed").hash.slice(1));
  history.replaceState(null, "", `#${current.id}`);
  settle(() => current?.scrollIntoView({ block: "center" }));
}

function light(event) {
  const isEntering = event.type === "mouseover" || event.type === "focusin";
  const character = isEntering && event.target.closest("a")?.dataset.character;
  event.currentTarget.classList.toggle("choosing", Boolean(character));
  for (const path of all("path", event.currentTarget)) {
    path.classList.toggle("lit", path.dataset.ends.split(" ").includes(character));
  }
}

const wordsOf = (text) => (
  text.normalize("NFD").toLowerCase().replace(/[\p{M}'’]/gu, "").match(/[\p{L}\p{N}]+/gu) ?? []);

function find({ target }) {
  const wanted = wordsOf(target.value);
  const rows = all("#cast tbody tr");
  one("#cast").classList.toggle("finding", wanted.length > 0);
  for (const row of rows) {
    const names = wordsOf(row.cells[0].textContent).join(" ");
    row.hidden = !wanted.every((word) => names.includes(word));
  }
  const isNobody = rows.every((row) => row.hidden);
  one("#nobody").textContent = isNobody ? "No character matches." : "";
  one("#adding").hidden = !isNobody;
}

history.scrollRestoration = "manual";
addEventListener("popstate", route);
addEventListener("beforeunload", savePlace);
addEventListener("scroll", () => {
  clearTimeout(saving);
  saving = setTimeout(savePlace, 100);
});
addEventListener("click", (event) => {
  if (!event.target.closest("#types")) one("#types")?.removeAttribute("open");
  const mark = event.target.closest("#text mark");
  if (mark) follow(mark);
  // The browser's own jump would lose the reader's place in the view that is left.
  const link = event.target.closest("a[href^='#']");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    go(link.getAttribute("href"));
  }
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && one("#types[open]")) {
    one("#types summary").focus();
    return one("#types").removeAttribute("open");
  }
  if (one("#stepper").hidden) return;
  if (event.key === "n" || event.key === "p") {
    event.preventDefault();
    step(event.key === "n" ? 1 : -1);
  }
  if (event.key === "Escape") follow(null);
});
one("#next").onclick = () => step(1);
one("#previous").onclick = () => step(-1);
one("#stop").onclick = () => follow(null);
one("#jump")?.addEventListener("change", ({ target }) => {
  go(`#${target.value}`);
  target.value = "";
});
// In the closed list, an arrow key would choose the first chapter at once.
one("#jump")?.addEventListener("keydown", (event) => {
  if (!event.key.startsWith("Arrow") || event.altKey) return;
  event.preventDefault();
  event.target.showPicker?.();
});
// The index names itself in its links, because it may be written after this page.
const indexPage = new URLSearchParams(location.search).get("from");
if (/^index(-\d+)?\.html$/.test(indexPage)) {
  Object.assign(one("#index"), { href: indexPage, hidden: false });
}
one("#find")?.addEventListener("input", find);
one("#all")?.addEventListener("click", (event) => {
  one("#cast").classList.add("all");
  one(".minor a").focus();
  event.target.hidden = true;
});
one("#types")?.addEventListener("change", ({ target }) => {
  for (const each of all("[data-type]").filter((each) => each.dataset.type === target.value)) {
    if (each.matches("tr")) each.hidden = !target.checked;
    else each.classList.toggle("off", !target.checked);
  }
});
for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) {
  all(".network").forEach((drawing) => drawing.addEventListener(type, light));
}
route();
