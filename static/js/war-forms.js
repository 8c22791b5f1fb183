// What the forms for a unit and for a house gain from JavaScript.
(() => {
  // Only the abilities and gear that the unit's types can have are shown. The summary lists the rest.
  function trim() {
    const barred = document.getElementById("unit-summary")?.dataset.outOfBounds.split(" ");
    for (const field of document.querySelectorAll(".unit-form .field.number")) {
      field.hidden = barred.includes(field.id.replace("field-", "")) && !field.contains(document.activeElement);
    }
  }
  trim();
  document.addEventListener("htmx:afterSettle", trim);

  document.querySelector(".heraldry")?.addEventListener("change", ({ target }) => {
    if (target.name === "colour") document.getElementById("emblems").className = `field colour-${target.value}`;
  });
})();
