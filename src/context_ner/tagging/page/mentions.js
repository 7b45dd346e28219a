// The view of one character or one name: its chapters, its companions and all its mentions.
const CONTEXT = 70; // characters on each side of a mention
const SHOWN_COMPANIONS = 12;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

const linkTo = (id, ...children) => Object.assign(make("a", ...children), { href: `#${id}` });
// A subject is `character30` or `name120`, where the number is the offset of one of its mentions.
function subjectAt(address) {
  const [, kind, offset] = /^(character|name)(\d+)/.exec(address) ?? [];
  const number = document.getElementById(`at${offset}`)?.dataset[kind];
  return number && kind + number;
}
const marksOf = (subject) => all(`#text mark[data-${subject.replace(/\d+/, '="$&"')}]`);
const entryOf = (subject) => one(`td a[href="#${subject}"]`);
const nameOf = (subject) => entryOf(subject)?.textContent;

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
  return make("li", linkTo(mark.id, before, make("b", mark.textContent), after));
}

function counted(entries) {
  const items = entries.map(([link, count]) => make("li", link, `\u00a0(${count})`));
  return Object.assign(make("ul", ...items), { className: "counted" });
}

function companionsOf(row) {
  const ties = row?.dataset.companions.match(/\d+:\d+/g) ?? [];
  const entries = ties.map((tie) => tie.split(":")).map(([other, weight]) => (
    [linkTo(`character${other}`, nameOf(`character${other}`)), weight]));
  const more = entries.splice(SHOWN_COMPANIONS);
  const folded = make("details", make("summary", `And ${more.length} more`), counted(more));
  const reach = one("#mentions").dataset.window;
  const heading = make("h3", `Companions, by how often the two are named within ${reach} sentences`);
  return entries.length ? [heading, counted(entries), ...(more.length ? [folded] : [])] : [];
}

function listMentions(subject) {
  const section = one("#mentions");
  if (section.dataset.subject === subject) return;
  section.dataset.subject = subject;
  const marks = marksOf(subject);
  const row = entryOf(subject).closest("#cast tr");
  const options = all("#jump option").slice(1);
  const titles = ["Before the first chapter", ...options.map((option) => option.title)];
  const labels = [titles[0], ...options.map((option) => option.dataset.label)];
  const chapters = [];
  const listed = document.createDocumentFragment();
  marks.forEach((mark, index) => {
    const { chapter } = mark.dataset;
    if (chapter !== marks[index - 1]?.dataset.chapter) {
      const id = `${subject}-in${chapter}`;
      chapters.push([Object.assign(linkTo(id, labels[chapter]), { title: titles[chapter] }), 0]);
      if (titles[1]) listed.append(Object.assign(make("h3", titles[chapter]), { id, tabIndex: -1 }));
      listed.append(Object.assign(make("ol"), { start: index + 1 }));
    }
    chapters.at(-1)[1] += 1;
    listed.lastChild.append(inContext(mark));
  });
  const aliases = row?.querySelector(".aliases").textContent;
  one("#mentions h2").textContent = nameOf(subject);
  one("#about").textContent =
    `${marks.length.toLocaleString("en")} ${marks.length === 1 ? "mention" : "mentions"}` +
    `${aliases ? `, also as ${aliases}` : ""}.`;
  one("#mentions .correcting").hidden = !row;
  one("#overview").replaceChildren(
    ...(titles[1] ? [make("h3", "Mentions by chapter"), counted(chapters)] : []),
    ...companionsOf(row),
    make("h3", "Every mention: choose one to read on from there"));
  one("#listed").replaceChildren(listed);
}
