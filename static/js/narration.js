// The GM's own narration outlives an override (see data-keep). This says what the draft has changed under it since, and
// holds the commit until they have seen that.
(() => {
  const sentences = (text) => text.split(/\n+/).flatMap((line) => line.match(/[^.!?]+[.!?]*/g) ?? []).map((s) => s.trim());
  // The draft that they began to edit. There is one for each fight, and it holds only for the text that it names.
  const keyOf = (area) => `narration-basis:${area.form.getAttribute("action")}`;

  function basisOf(area) {
    const kept = JSON.parse(localStorage.getItem(keyOf(area)));
    return kept?.text === area.dataset.keep ? kept : undefined;
  }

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
    const kept = basisOf(area), basis = kept?.draft ?? draft;
    // Under the same digest the facts are the same, and only their wording is new.
    const reworded = basis !== draft && kept.digest === area.form.elements.digest.value;
    document.getElementById("reworded").hidden = !reworded;
    notice.hidden = basis === draft || reworded;
    notice.querySelector("input").required = !notice.hidden;
    for (const [part, changed] of [["removed", missingFrom(basis, draft)], ["added", missingFrom(draft, basis)]]) {
      const place = notice.querySelector(`[data-${part}]`);
      place.hidden = !changed.length;
      place.lastElementChild.textContent = changed.join(" ");
    }
  }

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "narration") return;
    const { keep: text, draft } = target.dataset, digest = target.form.elements.digest.value;
    if (basisOf(target) === undefined) localStorage.setItem(keyOf(target), JSON.stringify({ text, draft, digest }));
    compare();
  });
  document.addEventListener("redrawn", () => setTimeout(compare));

  // By then unsent.js has put back what was typed.
  document.addEventListener("DOMContentLoaded", () => {
    const area = document.getElementById("narration");
    // A refused commit comes back with the GM's text, which counts as typed.
    if (area && "returned" in area.dataset) {
      const own = area.value;
      area.defaultValue = area.dataset.draft;
      area.value = own;
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }
    compare();
    // An override's page leads back to its roll, which may be folded away.
    const roll = location.hash.startsWith("#at-") && document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (roll) roll.closest("details").open = true;
  });
})();
