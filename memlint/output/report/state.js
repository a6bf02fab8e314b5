// The page has one state, and the address is where it is kept. Whatever is shown or set is read from here.
// A link leads to a new state, so that Back returns. A control changes the present one in place.

// These limit every list, so they go along from view to view.
const SCOPE = ["owner", "domain", "type"];

let state = {};

function readAddress() {
  const found = new URLSearchParams(location.hash.slice(1));
  state = { view: "overview", ...Object.fromEntries(found), open: found.getAll("open") };
}

/** An undefined value is left out, and a list repeats its key. */
function address(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, one]));
  return `#${new URLSearchParams(pairs)}`.replaceAll("%2F", "/");
}

function addressOf(view, values = {}) {
  const scope = view === "overview" ? [] : SCOPE.map((key) => [key, state[key]]);
  return address({ view, ...Object.fromEntries(scope), ...values });
}

function changeState(values) {
  state = { ...state, ...values };
  history.replaceState(null, "", address(state));
  dispatchEvent(new Event("statechange"));
}

/** Keeps a `details` as open as the state says, and the state as it is left. */
function bindDetails(details) {
  const { key } = details.dataset;
  details.open = state.open.includes(key);
  details.ontoggle = () => {
    if (details.open === state.open.includes(key) || !details.checkVisibility()) return;
    changeState({ open: details.open ? [...state.open, key] : state.open.filter((other) => other !== key) });
  };
  return details;
}

/** Notes which link the reader leaves by. One state always has the same links, so its number finds it again. */
function notePlace(link) {
  history.replaceState({ link: [...document.links].indexOf(link), scroll: scrollY }, "");
}

function returnToPlace() {
  const { link, scroll = 0 } = history.state ?? {};
  (document.links[link] ?? document.querySelector("main")).focus({ preventScroll: true });
  scrollTo(0, scroll);
}
