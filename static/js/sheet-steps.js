// Shows the sheet's editor a step at a time. The other steps are only hidden, so the whole form is always sent.
(() => {
  const form = document.querySelector("form.builder");
  const steps = [...form.querySelectorAll(".step")], links = [...form.querySelectorAll(".step-list a")];
  const previous = form.querySelector("[data-previous]"), next = form.querySelector("[data-next]");
  const problemsIn = (part) => [...part.querySelectorAll(".problem")].filter((problem) => problem.textContent.trim());
  if (!steps.length) return;

  function unfold(element) {
    for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }

  // Show the step that an element is on.
  function show(element) {
    const current = steps.indexOf(element.closest(".step"));
    steps.forEach((step, index) => {
      step.hidden = index !== current;
      if (step.hidden) links[index].removeAttribute("aria-current");
      else links[index].setAttribute("aria-current", "step");
    });
    for (const [button, link] of [[previous, links[current - 1]], [next, links[current + 1]]]) {
      button.hidden = !link;
      if (link) button.href = link.hash;
    }
    next.querySelector("[data-label]").textContent = links[current + 1]?.querySelector("[data-label]").textContent ?? "";
    form.classList.toggle("unfinished", !next.hidden);
    unfold(element);
  }

  function go(element) {
    show(element);
    if (element.matches(".step")) {
      element.querySelector("h2").focus({ preventScroll: true });
      scrollBy(0, Math.min(0, form.getBoundingClientRect().top));
    } else {
      element.querySelector("select, textarea, input:not([type=hidden])")?.focus({ preventScroll: true });
      (problemsIn(element)[0] ?? element).scrollIntoView({ block: "center" });
    }
  }

  const named = (hash) => hash && form.querySelector(`.steps #${CSS.escape(hash.slice(1))}`);
  form.addEventListener("click", (event) => {
    const hash = event.target.closest("a[href^='#']")?.hash, element = named(hash);
    if (!element) return;
    event.preventDefault();
    // Each step has an entry in the history, so that a phone's Back button does not leave the form.
    if (hash !== location.hash) history.pushState(null, "", hash);
    go(element);
  });
  addEventListener("popstate", () => go(named(location.hash) || steps[0]));

  function markProblems() {
    steps.forEach((step, index) => {
      const problems = problemsIn(step), mark = links[index].querySelector(".to-fix");
      mark.hidden = !problems.length;
      mark.querySelector("b").textContent = problems.length;
      problems.forEach(unfold);
    });
  }

  // A folded group lists what has been put in it.
  function listScores() {
    for (const list of form.querySelectorAll("[data-scores]")) {
      const scored = [...list.closest("details").querySelectorAll("[type=number]")].filter((input) => Number(input.value));
      list.textContent = scored.map((input) => `${input.labels[0].textContent}\u00a0${input.value}`).join(", ");
    }
  }

  document.addEventListener("htmx:afterSettle", markProblems);
  form.addEventListener("input", listScores);
  markProblems();
  listScores();
  const refusedAt = form.dataset.unsaved && problemsIn(form.querySelector(".steps"))[0];
  show(refusedAt || named(location.hash) || steps[0]);
})();
