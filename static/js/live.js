// A "changed" notice makes each [data-live] block fetch itself. Only the children that differ are replaced, and
// never under someone's hands.
(() => {
  const REMOVED = 4403;
  const drawn = new WeakMap();
  const signature = (element) => element.outerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
  const keyOf = (element, index) => element.id || `@${index}`;
  const fields = (element) => [...element.querySelectorAll("textarea, select, input:not([type=hidden])")];
  let postponed = false;

  function remember(element) {
    drawn.set(element, signature(element));
    if (element.matches("[data-live], [data-parts]")) [...element.children].forEach(remember);
  }

  function carryOver(old, fresh) {
    for (const field of fields(old).filter((field) => field.dataset.touched)) {
      const twin = fields(fresh).find((other) => other.name === field.name && other.id === field.id);
      if (twin) Object.assign(twin, { value: field.value, checked: field.checked }).dataset.touched = "yes";
    }
    const open = [...old.querySelectorAll("details:not([hx-get])")].map((details) => details.open);
    fresh.querySelectorAll("details:not([hx-get])").forEach((details, index) => (details.open ||= open[index]));
  }

  function merge(block, freshBlock) {
    const old = new Map([...block.children].filter((child) => !("stay" in child.dataset)).map((c, i) => [keyOf(c, i), c]));
    let previous = null;
    [...freshBlock.children].forEach((fresh, index) => {
      let kept = old.get(keyOf(fresh, index));
      old.delete(keyOf(fresh, index));
      if (kept && "parts" in kept.dataset) merge(kept, fresh);
      else if (kept && drawn.get(kept) !== signature(fresh) && fields(kept).includes(document.activeElement)) postponed = true;
      else if (!kept || drawn.get(kept) !== signature(fresh)) {
        remember(fresh);
        if (kept) carryOver(kept, fresh), kept.replaceWith(fresh);
        else previous ? previous.after(fresh) : block.prepend(fresh);
        htmx.process((kept = fresh));
        fresh.dispatchEvent(new Event("redrawn", { bubbles: true }));
      }
      if (previous && previous.compareDocumentPosition(kept) & Node.DOCUMENT_POSITION_PRECEDING) previous.after(kept);
      previous = kept;
    });
    old.forEach((gone) => gone.remove());
  }

  // A hidden tab waits, or its posts would be marked as read.
  function refresh() {
    postponed = document.hidden;
    if (!postponed) document.body.dispatchEvent(new Event("changed"));
  }

  // False if someone is writing, and has been told instead of being taken away.
  const announceGone = () => document.dispatchEvent(new Event("gone", { cancelable: true }));

  function connect(delay) {
    const socket = new WebSocket(location.origin.replace("http", "ws") + document.body.dataset.socket);
    socket.onopen = () => {
      delay = 500;
      document.body.dataset.connected = "";
      refresh();
    };
    socket.onmessage = refresh;
    socket.onclose = ({ code }) => {
      delete document.body.dataset.connected;
      if (code !== REMOVED) setTimeout(() => connect(Math.min(2 * delay, 30000)), delay);
      else if (announceGone()) location.assign("/");
    };
  }

  const blocks = document.querySelectorAll("[data-live]");
  blocks.forEach(remember);
  document.addEventListener("input", ({ target }) => (target.dataset.touched = "yes"));
  document.addEventListener("focusout", () => postponed && setTimeout(refresh, 400));
  document.addEventListener("visibilitychange", () => postponed && refresh());
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (!target.matches("[data-live]")) return;
    if (detail.xhr.status === 404) announceGone();
    if (!detail.successful) return;
    const fresh = new DOMParser().parseFromString(detail.xhr.responseText, "text/html").getElementById(target.id);
    if (!fresh) return;
    // What arrives above a field in use must not push it down the screen.
    const inUse = fields(document.body).find((field) => field === document.activeElement);
    const top = inUse?.getBoundingClientRect().top;
    merge(target, fresh);
    if (inUse?.isConnected) scrollBy(0, inUse.getBoundingClientRect().top - top);
  });
  if (blocks.length && document.body.dataset.socket) document.addEventListener("DOMContentLoaded", () => connect(500));
})();
