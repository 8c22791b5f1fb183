// What is typed in any textarea of a form is copied to this browser, under the user's id, until the site has taken it.
// The composer has drafts.js instead. data-keep names a text that belongs to something narrower than its form's
// address, such as one round, and that comes back even if the site's own suggestion for it has changed.
(() => {
  const words = document.getElementById("unsent-text");
  const SENT = "unsent:sent";
  const notices = new WeakMap(), met = new WeakSet();
  let unkept = false;

  const isWritable = (area) => area.matches("form[method=post] textarea[name]:not([readonly])");
  const isKept = (area) => isWritable(area) && !area.form.matches("[data-draft]");
  const areasIn = (parent) => [...parent.querySelectorAll("textarea")].filter(isKept);

  function keyOf(area) {
    const address = new URL(area.form.getAttribute("action") ?? "", location).pathname;
    return `text:${words.dataset.user}:${area.dataset.keep ?? `${address}:${area.name}:${area.id}`}`;
  }

  // Storage can be full or switched off.
  function attempt(use) {
    try {
      return use();
    } catch {
      return undefined;
    }
  }
  const copyOf = (area) => attempt(() => JSON.parse(localStorage.getItem(keyOf(area))));
  const forget = (key) => attempt(() => localStorage.removeItem(key));

  function keep(area) {
    if (area.value === area.defaultValue) return forget(keyOf(area));
    const copy = JSON.stringify({ format: 1, text: area.value, base: area.defaultValue });
    unkept = !attempt(() => (localStorage.setItem(keyOf(area), copy), true));
  }

  const resetButtonOf = (area) => area.id && document.querySelector(`[data-reset="${CSS.escape(area.id)}"]`);

  function setText(area, text) {
    area.value = text;
    notices.get(area)?.remove();
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function explain(area, state, copy) {
    const notice = words.content.firstElementChild.cloneNode(true);
    for (const part of notice.querySelectorAll("[data-when]")) if (part.dataset.when !== state) part.remove();
    notice.querySelector("[data-use]")?.addEventListener("click", () => setText(area, copy.text));
    notice.querySelector("[data-discard]").addEventListener("click", () => setText(area, state === "offered" ? area.value : area.defaultValue));
    notices.set(area, notice);
    area.after(notice);
  }

  function restore(area) {
    met.add(area);
    const copy = copyOf(area), reset = resetButtonOf(area);
    if (copy && copy.text !== area.value) {
      const fits = copy.base === area.defaultValue || "keep" in area.dataset;
      if (fits) Object.assign(area, { value: copy.text }).dataset.touched = "yes";
      if (!reset) explain(area, fits ? "restored" : "offered", copy);
      for (let fold = area.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    }
    if (reset) reset.hidden = area.value === area.defaultValue;
  }
  const restoreAll = () => areasIn(document).filter((area) => !met.has(area)).forEach(restore);

  // A form that the site takes is answered with a redirect. A refusal, a fault or an ended sign-in is not.
  function forgetWhatWasTaken() {
    const sent = attempt(() => JSON.parse(sessionStorage.getItem(SENT)));
    attempt(() => sessionStorage.removeItem(SENT));
    const redirected = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
    if (sent && redirected && document.referrer === sent.from) sent.keys.forEach(forget);
  }

  document.addEventListener("input", ({ target }) => {
    if (!isKept(target)) return;
    keep(target);
    const reset = resetButtonOf(target);
    if (reset) reset.hidden = target.value === target.defaultValue;
  });
  document.addEventListener("click", ({ target }) => {
    const area = target.dataset.reset && document.getElementById(target.dataset.reset);
    if (area) setText(area, area.defaultValue);
  });
  document.addEventListener("submit", ({ target, defaultPrevented }) => {
    if (defaultPrevented) return;
    unkept = false;
    const sent = { from: location.href.split("#")[0], keys: areasIn(target).map(keyOf) };
    attempt(() => sessionStorage.setItem(SENT, JSON.stringify(sent)));
  });
  addEventListener("beforeunload", (event) => unkept && event.preventDefault());

  // "gone": the page's scene or campaign is no longer there for this user. Cancelling it keeps them with their text.
  document.addEventListener("gone", (event) => {
    const written = [...document.querySelectorAll("textarea")].find((area) => isWritable(area) && area.value.trim());
    if (!written) return;
    event.preventDefault();
    if (!document.querySelector("[data-gone]")) written.before(document.getElementById("unsent-gone").content.cloneNode(true));
  });

  for (const name of ["redrawn", "htmx:afterSettle"]) document.addEventListener(name, restoreAll);
  forgetWhatWasTaken();
  restoreAll();
})();
