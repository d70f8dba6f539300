// The address says what is shown, as #page or #page-argument, so that links and Back work.

// By the id of its section: a page's function that takes the argument and shows it.
const pages = new Map();

const addressOf = (page, argument = "") =>
  `#${page}${argument === "" ? "" : "-"}${encodeURIComponent(argument)}`;

const link = (page, argument, ...content) =>
  element("a", { href: addressOf(page, argument) }, content);

// Records what is shown already, without a new entry in the history.
function replaceAddress(page, argument) {
  history.replaceState(null, "", new URL(addressOf(page, argument), location.href));
}

function visit(address) {
  if (address !== location.hash) history.pushState(null, "", new URL(address, location.href));
  followAddress();
}

function followAddress() {
  const [, name, argument] = location.hash.match(/^#?([^-]*)-?(.*)$/);
  const target = byId(name),
    page = target?.closest(".page") ?? byId(document.body.dataset.home);
  for (const section of document.querySelectorAll(".page")) section.hidden = section !== page;
  for (const tab of byId("tabs").children)
    tab.ariaCurrent = tab.hash === `#${page.id}` ? "page" : null;
  if (target && target !== page) target.scrollIntoView();
  else if (byId("tabs").getBoundingClientRect().top < 0) byId("tabs").scrollIntoView();
  // Unlike decodeURIComponent, this reads a link that a mail program has cut short.
  const decoded = new URLSearchParams(`text=${argument}`).get("text");
  pages.get(page.id)?.(target === page ? decoded : "");
}

function start() {
  byId("plain").remove();
  document.documentElement.className = "";
  byId("tabs").hidden = false;
  addEventListener("hashchange", followAddress);
  addEventListener("click", (event) => {
    const address = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(address);
  });
  followAddress();
}
