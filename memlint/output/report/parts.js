// Pieces that several views show.

const LIST_LIMIT = 8;
const FIX_COMMANDS = { safe: "--fix", unsafe: "--fix --unsafe-fixes" };
// Any other basis of an age is a field, such as `last-verified`, whose name says it well enough.
const AGE_VERBS = { git: "changed", mtime: "saved" };

function memoryLink(memory, label = shortened(memory.name, 90), values = {}) {
  const href = addressOf("memory", { memory: memory.path, ...values });
  return element("a", { class: "link", href, title: memory.name }, label);
}

/** Content behind one line. It is made when that is first opened, since there may be very much of it. */
function folded(key, label, content) {
  const details = bindDetails(element("details", { "data-key": key }, element("summary", {}, label)));
  const fill = () => details.open && details.children.length === 1 && filled(details, {}, [content()]);
  details.addEventListener("toggle", fill);
  fill();
  return details;
}

/** A titled list: its first few items, and the rest behind a line that counts them. Nothing if it is empty. */
function longList(key, title, items, item) {
  if (!items.length) return null;
  const list = (some) => element("ul", {}, some.map((one) => element("li", {}, item(one))));
  const rest = items.length > LIST_LIMIT + 1 ? items.slice(LIST_LIMIT) : [];
  return element(
    "section",
    { id: key, class: "list" },
    element("h3", {}, `${title} (${number(items.length)})`),
    list(items.slice(0, items.length - rest.length)),
    rest.length && folded(key, `${number(rest.length)} more`, () => list(rest)),
  );
}

function findingText({ message, help, related, fix }) {
  return [
    ...withCode(message),
    aside(help),
    ...related.map(({ path, line, message }) => aside(`${path}:${line}: ${message}`)),
    aside(fix && `\`${FIX_COMMANDS[fix]}\` settles it`),
  ];
}

const driftText = ([line, message]) => `line ${line}: ${message}`;

function ageText({ age, basis }) {
  if (age === null) return "age unknown";
  return `${AGE_VERBS[basis] ?? basis.replace(/[-_]/g, " ")} ${age ? `${counted(age, "day")} ago` : "today"}`;
}

const likeness = (pair) => `${Math.floor(pair.similarity * 100)}%`;

/** One of two near-duplicates, with what decides which to keep. */
function duplicateText(id) {
  const memory = memories[id];
  const facts = [ageText(memory), counted(memory.size, "character")];
  const users = graphs.links.up[id].length;
  if (users) facts.push(`used by ${counted(users, "memory", "memories")}`);
  return [memoryLink(memory), aside(memory.path), element("small", { class: "facts" }, facts.join(" · "))];
}
