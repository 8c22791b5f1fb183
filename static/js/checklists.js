// A checklist's switches. Each row has a list that names its bundle; the switch fills those in for a whole group.
for (const checklist of document.querySelectorAll(".checklist")) {
  const { bundleColumn, bundleSize } = checklist.dataset;
  const listOf = (tick) => tick.querySelector(`select[name$=".${bundleColumn}"]`);
  const tickedIn = (part) => [...part.querySelectorAll(".tick")].filter((tick) => tick.querySelector("input").checked);
  const alone = (tick) => listOf(tick).options[0].value;
  const members = (bundle) => tickedIn(checklist).filter((tick) => listOf(tick).value === bundle);

  // Put a row in a bundle, if there is room for it.
  function join(tick, bundle) {
    if (listOf(tick).value === alone(tick) && members(bundle).length < Number(bundleSize)) listOf(tick).value = bundle;
  }

  // A row's list is shown only where it says something that its group's switch does not.
  function describe(group) {
    const toggle = group.querySelector("[data-take-bundle]"), ticked = tickedIn(group);
    if (toggle && members(group.dataset.bundle).length) toggle.checked = true;
    const taken = toggle?.checked;
    group.querySelector("[data-chosen]").textContent = ticked.map((tick) => tick.getAttribute("aria-label")).join(", ");
    for (const tick of ticked) {
      const implied = listOf(tick).value === (taken ? group.dataset.bundle : alone(tick));
      listOf(tick).closest(".field").hidden = implied && !group.matches(".one-by-one");
    }
    group.querySelector("[data-one-by-one]").hidden = !ticked.length || group.matches(".one-by-one");
  }

  for (const group of checklist.querySelectorAll(".tick-group")) {
    const { bundle } = group.dataset, taken = group.querySelector("[data-take-bundle]");
    describe(group);

    group.addEventListener("input", ({ target }) => {
      if (target === taken && taken.checked) {
        for (const tick of tickedIn(group)) join(tick, bundle);
      } else if (target === taken) {
        for (const tick of members(bundle)) listOf(tick).value = alone(tick);
      } else if (target.matches(".tick > label > input") && target.checked) {
        const tick = target.closest(".tick");
        if (listOf(tick).value === bundle) listOf(tick).value = alone(tick);
        if (taken?.checked) join(tick, bundle);
      } else if (target.matches("select")) {
        group.classList.add("one-by-one");
      }
      checklist.querySelectorAll(".tick-group").forEach(describe);
    });
    group.querySelector("[data-one-by-one]").addEventListener("click", () => {
      group.classList.add("one-by-one");
      describe(group);
      listOf(tickedIn(group)[0]).focus();
    });
  }
}
