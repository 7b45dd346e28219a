"use strict";
// The address says what is shown, so the browser's Back button and bookmarks work.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const CONTEXT = 70; // characters on each side of a mention
const scrolledTo = new Map();
let view = null;
let followed = []; // the marks of the character that is being stepped through
let current = null;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function show(next) {
  if (view) scrolledTo.set(view, scrollY);
  all(".view").forEach((each) => { each.hidden = each !== next; });
  all("nav a").forEach((link) => link.toggleAttribute("aria-current", link.hash === `#${next.id}`));
  one("nav a[aria-current]")?.setAttribute("aria-current", "page");
  one("#stepper").hidden = next.id !== "text" || !followed.length;
  if (view) next.focus({ preventScroll: true });
  view = next;
  scrollTo(0, scrolledTo.get(next) ?? 0);
}

const marksOf = (character) => all(`#text mark[data-character="${character}"]`);
const nameOf = (character) => one(`#row${character} a`).textContent;

function textBeside(mark, direction) {
  let text = "";
  for (let node = mark[direction]; node && text.length <= CONTEXT; node = node[direction]) {
    text = direction === "nextSibling" ? text + node.textContent : node.textContent + text;
  }
  return text;
}

function inContext(mark) {
  let before = textBeside(mark, "previousSibling");
  let after = textBeside(mark, "nextSibling");
  if (before.length > CONTEXT) before = "… " + before.slice(-CONTEXT).replace(/^\S{0,20}\s/, "");
  if (after.length > CONTEXT) after = after.slice(0, CONTEXT).replace(/\s\S{0,20}$/, "") + " …";
  const link = make("a", before, make("b", mark.textContent), after);
  link.href = `#${mark.id}`;
  return make("li", link);
}

function listMentions(character) {
  const section = one("#mentions");
  if (section.dataset.character === character) return show(section);
  const marks = marksOf(character);
  const titles = all("#chapters li > a").map((link) => link.textContent);
  const aliases = one(`#row${character} .aliases`).textContent;
  const parts = document.createDocumentFragment();
  let chapter = null;
  marks.forEach((mark, index) => {
    if (mark.dataset.chapter !== chapter) {
      chapter = mark.dataset.chapter;
      if (titles[chapter - 1]) parts.append(make("h3", titles[chapter - 1]));
      parts.append(Object.assign(make("ol"), { start: index + 1 }));
    }
    parts.lastChild.append(inContext(mark));
  });
  section.dataset.character = character;
  one("#mentions h2").textContent = nameOf(character);
  one("#mentions p").textContent =
    `${marks.length.toLocaleString("en")} ${marks.length === 1 ? "mention" : "mentions"}` +
    `${aliases ? `, also as ${aliases}` : ""}. Choose one to read on from there.`;
  one("#mentions div").replaceChildren(parts);
  show(section);
  scrollTo(0, 0);
}

function follow(mark) {
  current?.classList.remove("current");
  current = mark;
  mark?.classList.add("current");
  const character = mark?.dataset.character;
  followed = character ? marksOf(character) : [];
  one("#stepper").hidden = !character;
  if (!character) return;
  one("#followed").textContent = nameOf(character);
  one("#followed").href = `#character${character}`;
  one("output").textContent = `${followed.indexOf(mark) + 1} of ${followed.length}`;
}

function step(by) {
  follow(followed.at((followed.indexOf(current) + by) % followed.length));
  history.replaceState(null, "", `#${current.id}`);
  reveal(current, "center");
}

function reveal(element, block) {
  // The stretches of text around it get their true height only once they are near.
  element.scrollIntoView({ block });
  requestAnimationFrame(() => requestAnimationFrame(() => element.scrollIntoView({ block })));
}

function route() {
  const id = location.hash.slice(1);
  const character = /^character(\d+)$/.exec(id)?.[1];
  if (character && one(`#row${character}`)) return listMentions(character);
  const target = document.getElementById(id);
  const next = target?.closest(".view:not(#mentions)") ?? one("#cast");
  show(next);
  if (next.id !== "text" || target === next) return;
  if (target.matches("mark")) follow(target);
  reveal(target, target.matches("mark") ? "center" : "start");
}

function light(event) {
  const isEntering = event.type === "mouseover" || event.type === "focusin";
  const character = isEntering && event.target.closest("a")?.dataset.character;
  one("#network").classList.toggle("choosing", Boolean(character));
  for (const path of all("#network path")) {
    path.classList.toggle("lit", path.dataset.ends.split(" ").includes(character));
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("click", (event) => {
  if (!event.target.closest("#types")) one("#types")?.removeAttribute("open");
  if (event.target.matches("#text mark[data-character]")) follow(event.target);
  // The browser's own jump would lose the reader's place in the view that is left.
  const link = event.target.closest("a[href^='#']");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    history.pushState(null, "", link.getAttribute("href"));
    route();
  }
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && one("#types[open]")) return one("#types").removeAttribute("open");
  if (one("#stepper").hidden) return;
  if (event.key === "n" || event.key === "p") step(event.key === "n" ? 1 : -1);
  if (event.key === "Escape") follow(null);
});
one("#next").onclick = () => step(1);
one("#previous").onclick = () => step(-1);
one("#stop").onclick = () => follow(null);
one("#all")?.addEventListener("click", (event) => {
  one("#cast").classList.add("all");
  one(".minor a").focus();
  event.target.hidden = true;
});
one("#find")?.addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  one("#cast").classList.toggle("finding", Boolean(wanted));
  for (const row of all("#cast tbody tr")) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  }
});
one("#types")?.addEventListener("change", ({ target }) => {
  for (const each of all("[data-type]").filter((each) => each.dataset.type === target.value)) {
    if (each.matches("tr")) each.hidden = !target.checked;
    else each.classList.toggle("off", !target.checked);
  }
});
for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) {
  one("#network")?.addEventListener(type, light);
}
route();
