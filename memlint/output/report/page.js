// Shows the view that the address names, whenever the address changes.

const VIEWS = new Map([
  ["findings", findingsView],
  ["memories", memoriesView],
  ["duplicates", duplicatesView],
  ["memory", memoryView],
]);
const overview = document.getElementById("overview");
const tabs = document.querySelectorAll("nav a");
let view;

function show() {
  readAddress();
  if (!VIEWS.has(state.view)) state.view = "overview";
  view = VIEWS.get(state.view)?.();
  overview.hidden = Boolean(view);
  overview.querySelectorAll("details").forEach(bindDetails);
  document.getElementById("view").replaceChildren(view?.root ?? "");
  view?.update?.();
  updateTabs();
}

function updateTabs() {
  for (const tab of tabs) {
    tab.href = addressOf(tab.dataset.view);
    tab.ariaCurrent = tab.dataset.view === state.view ? "page" : null;
  }
}

addEventListener("popstate", () => {
  show();
  returnToPlace();
});
addEventListener("statechange", updateTabs);
addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link) notePlace(link);
});
addEventListener("resize", () => view?.resize?.());
show();
