// The GM's own narration outlives an override (see data-keep). This says what the draft has changed under it since, and
// holds the commit until they have seen that.
(() => {
  const sentences = (text) => text.split(/\n+/).flatMap((line) => line.match(/[^.!?]+[.!?]*/g) ?? []).map((s) => s.trim());
  const keyOf = (area) => `${area.dataset.keep}-basis`;

  // Counting repeats matters: "Ana misses." may be in two rounds, and change in only one.
  function missingFrom(text, other) {
    const unmatched = sentences(other);
    return sentences(text).filter((sentence) => {
      const index = unmatched.indexOf(sentence);
      if (index >= 0) unmatched.splice(index, 1);
      return index < 0;
    });
  }

  function compare() {
    const area = document.getElementById("narration"), notice = document.getElementById("outdated");
    if (!area) return;
    const { draft } = area.dataset;
    if (area.value === draft) localStorage.removeItem(keyOf(area));
    const basis = localStorage.getItem(keyOf(area)) ?? draft;
    notice.querySelector("input").required = basis !== draft;
    notice.hidden = basis === draft;
    for (const [part, changed] of [["gone", missingFrom(basis, draft)], ["new", missingFrom(draft, basis)]]) {
      const place = notice.querySelector(`[data-${part}]`);
      place.hidden = !changed.length;
      place.lastElementChild.textContent = changed.join(" ");
    }
  }

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "narration") return;
    if (localStorage.getItem(keyOf(target)) === null) localStorage.setItem(keyOf(target), target.dataset.draft);
    compare();
  });
  document.addEventListener("click", ({ target }) => target.dataset.reset && setTimeout(compare));
  document.addEventListener("redrawn", () => setTimeout(compare));

  const area = document.getElementById("narration");
  // A refused commit comes back with the GM's text, which counts as typed.
  if (area && area.defaultValue !== area.dataset.draft) {
    const own = area.value;
    area.defaultValue = area.dataset.draft;
    area.value = own;
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }
  compare();
  // The bases of narrations that have been posted.
  for (const key of Object.keys(localStorage).filter((key) => /^narration-.*-basis$/.test(key))) {
    if (localStorage.getItem(key.replace(/-basis$/, "")) === null) localStorage.removeItem(key);
  }
  // An override's page leads back to its roll, which may be folded away.
  const roll = location.hash.startsWith("#at-") && document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (roll) roll.closest("details").open = true;
})();
