// The index of documents, and the entity list.
const ROWS_PER_PAGE = 200;
const indexButtons = new Map();
let entityRows = [];

const normaliseText = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function renderDocumentIndex() {
  if (main.children.length < 2) return;
  for (const [index, element] of [...main.children].entries()) {
    const isError = !sectionIndices.has(element);
    const title = (isError ? element : element.querySelector("h2"))?.textContent ?? `Document ${index + 1}`;
    const button = createElement(
      "button",
      { title, className: isError ? "error" : "", onclick: () => goToDocument(element) },
      createElement("span", { className: "name" }, isError ? `Error: ${title}` : title),
      createElement("span", { className: "count" }),
    );
    indexButtons.set(element, button);
    getElement("document-index").append(button);
  }
  const errorCount = main.children.length - sections.length;
  const errors = errorCount ? `, ${formatCount(errorCount, "error")}` : "";
  getElement("documents").hidden = false;
  getElement("documents").firstElementChild.textContent = formatCount(sections.length, "document") + errors;
}

// Marks the current document. If `steps` extend over all the documents, this also shows each one's share.
function updateDocumentIndex(steps) {
  const hasCounts = state.entity ? Boolean(collection) : isComparison();
  const stepsBySection = Map.groupBy(hasCounts ? steps : [], ({ key }) => sections[key[0]]);
  for (const [element, button] of indexButtons) {
    const count = String(stepsBySection.get(element)?.length ?? "");
    if (button.lastChild.textContent !== count) button.lastChild.textContent = count;
    button.ariaCurrent = element === state.section ? "true" : null;
  }
}

function revealCurrentDocumentInIndex() {
  const [index, button] = [getElement("document-index"), indexButtons.get(state.section)];
  if (!button) return;
  const top = button.offsetTop - index.scrollTop;
  if (top < 0 || top + button.offsetHeight > index.clientHeight) index.scrollTop += top - index.clientHeight / 2;
}

// Counts the mentions of each entity in the displayed view, and then renders the list.
function updateEntityRows() {
  const scope = getElement("document-filter").checked ? state.section : getEntityScope();
  const mentionsByEntity = Map.groupBy(queryMentions(scope, "[data-entity]"), ({ dataset }) => dataset.entity);
  mentionsByEntity.delete(UNLINKED);
  entityRows = [...mentionsByEntity].map(([number, mentions]) => ({ ...getEntity(number), number, mentions }));
  entityRows.sort((first, second) => second.mentions.length - first.mentions.length || first.number - second.number);

  const filter = getElement("type-filter");
  const selectedType = filter.value;
  const types = [...new Set([selectedType, ...entityRows.map(({ type }) => type)])].filter(Boolean).sort();
  filter.replaceChildren(new Option("All types", ""), ...types.map((type) => new Option(type)));
  filter.value = selectedType;
  filter.hidden = !types.length;
  renderEntityList();
}

function renderEntityList() {
  const query = normaliseText(getElement("search").value.trim());
  const selectedType = getElement("type-filter").value;
  const matchesQuery = ({ name, aliases, id = "" }) =>
    !query || [name, id, ...aliases].some((text) => normaliseText(text).includes(query));
  const rows = entityRows.filter((row) => (!selectedType || row.type === selectedType) && matchesQuery(row));
  const total = formatCount(entityRows.length, "entity", "entities");
  getElement("entity-count").textContent =
    (query || selectedType ? `${rows.length} of ${total}` : total) + (isComparison() ? " (key / response)" : "");
  getElement("entity-list").replaceChildren();
  appendEntityRows(rows);
}

// Appends one page of `rows`, so that the list of a novel or a large collection renders quickly.
function appendEntityRows(rows) {
  const buttons = rows.slice(0, ROWS_PER_PAGE).map(createEntityButton);
  getElement("entity-list").append(...buttons);
  if (rows.length > ROWS_PER_PAGE) {
    const onclick = ({ target }) => {
      target.remove();
      appendEntityRows(rows.slice(ROWS_PER_PAGE)).focus();
    };
    getElement("entity-list").append(createElement("button", { onclick }, "Show more"));
  }
  return buttons[0];
}

function createEntityButton({ number, name, type, aliases, id, mentions }) {
  const keyCount = isComparison() && mentions.filter((mention) => mention.matches("p:first-child *")).length;
  const count = isComparison() ? `${keyCount} / ${mentions.length - keyCount}` : mentions.length;
  const documentCount = new Set(mentions.map((mention) => mention.closest("section"))).size;
  const description = [
    type,
    documentCount > 1 && formatCount(documentCount, "document"),
    aliases.filter((alias) => alias !== name).join(", "),
  ].filter(Boolean).join(" · ");
  return createElement(
    "button",
    {
      dataset: { entity: number },
      style: `--entity:${number}`,
      title: [name, description, id].filter(Boolean).join("\n"),
      ariaPressed: number === state.entity,
      onclick: () => toggleSelection({ entity: number }),
    },
    createElement("b", {}, number),
    createElement("span", { className: "name" }, name),
    createElement("span", { className: "count" }, count),
    createElement("small", {}, description),
  );
}

function setSidebarOpen(isOpen) {
  getElement("sidebar-toggle").ariaExpanded = isOpen;
  getElement("sidebar").classList.toggle("open", isOpen);
}
