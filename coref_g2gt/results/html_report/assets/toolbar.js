// The toolbar, the description of the current mention, and the highlights in the text.
const MAX_QUOTED_CHARACTERS = 60;

const truncateText = (text) => (text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}…` : text);
const formatEntity = (number, section) => `entity ${number} (${truncateText(getEntity(number, section).name)})`;

function renderViewButtons() {
  const createButton = (label, view) => createElement("button", { onclick: () => showView(view) }, label);
  getElement("views").replaceChildren(...getDocument().views.map(createButton));
}

function renderLegend() {
  const { kind, view } = getDocument();
  const buttons = Object.entries(MARKS[kind]).map(([mark, { label, description }]) => {
    const count = queryMentions(getMarkScope(), `[data-mark="${mark}"]`).length;
    return createElement(
      "button",
      { value: mark, title: description, disabled: !count, onclick: () => toggleSelection({ mark }) },
      createElement("span", { dataset: { mark } }, `${count.toLocaleString("en")} ${label}`),
    );
  });
  getElement("legend").replaceChildren(...(view === 0 ? ["The mentions of all iterations, without links"] : buttons));
}

// Returns sentences about a mention's entity, its confidence, and its change or error.
function describeMention(mention) {
  const section = mention.closest("section");
  const { views, view } = getDocument(section);
  const { entity, entities, mark, confidence } = mention.dataset;
  const previousEntity = entities.split(" ")[views.length ? view - 1 : 0];
  const isLinked = entity && entity !== UNLINKED;
  const type = isLinked && getEntity(entity, section).type;
  const explanations = {
    linked: () => `${views[view]} linked it to this entity.`,
    relinked: () => `${views[view]} moved it from ${formatEntity(previousEntity, section)}.`,
    removed: () =>
      previousEntity === UNLINKED
        ? `${views[view]} linked it to nothing.`
        : `${views[view]} removed it from ${formatEntity(previousEntity, section)}.`,
    missed: () => "Missed: it is not in the response.",
    extra: () => "Extra: it is not in the key.",
    mislinked: () => `Wrongly linked: the key has it in ${formatEntity(previousEntity, section)}.`,
  };
  return [
    `“${truncateText(mention.textContent)}”:`,
    isLinked ? `${formatEntity(entity, section)}${type ? `, ${type}` : ""}.` : "in no entity.",
    confidence && `${view < views.length - 1 ? "Final confidence" : "Confidence"} ${confidence}.`,
    explanations[mark]?.(),
  ].filter(Boolean).join(" ");
}

function describeSelection() {
  if (state.entity) return getEntity(state.entity).name;
  if (state.mark) return MARKS[getDocument().kind][state.mark].label;
  return isComparison() ? "all errors" : "all mentions";
}

function setHighlight(className, elements) {
  for (const element of main.querySelectorAll(`.${className}`)) element.classList.remove(className);
  for (const element of elements) element.classList.add(className);
}

// Updates everything that depends on the selection or on the current mention.
function renderSelection() {
  const { section, entity, mark, mention } = state;
  const steps = getSteps();
  getElement("position").textContent = `${findCurrentStep(steps) + 1 || "–"} of ${steps.length}`;
  getElement("selection").textContent = describeSelection();
  getElement("details").textContent = mention ? describeMention(mention) : "";
  setHighlight("active", sections.length > 1 ? [section] : []);
  setHighlight("selected", entity ? getEntityScope().querySelectorAll(`[data-entity="${entity}"]`) : []);
  setHighlight("current", mention?.closest("section").querySelectorAll(`[data-span="${mention.dataset.span}"]`) ?? []);
  for (const [view, button] of [...getElement("views").children].entries()) {
    button.ariaPressed = view === getDocument().view;
  }
  for (const button of getElement("legend").children) button.ariaPressed = button.value === mark;
  for (const button of getElement("entity-list").querySelectorAll("[data-entity]")) {
    button.ariaPressed = button.dataset.entity === entity;
  }
  updateDocumentIndex(steps);
}
