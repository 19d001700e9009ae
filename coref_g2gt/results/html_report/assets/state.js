// The page's state, and queries of it. A mention's data-entities and data-marks list its entity number and its mark
// in every view. Its data-entity and data-mark are those of the displayed view.
const UNLINKED = "0";
const NOT_A_MENTION = "-1";
const MARKS = {
  iterations: {
    linked: { label: "linked", description: "Mentions that this iteration added to an entity" },
    relinked: { label: "relinked", description: "Mentions that this iteration moved to another entity" },
    removed: { label: "removed", description: "Mentions of the previous view that this iteration left out" },
  },
  comparison: {
    missed: { label: "missed", description: "Key mentions that are not in the response" },
    extra: { label: "extra", description: "Response mentions that are not in the key" },
    mislinked: { label: "wrongly linked", description: "Key mentions that the response puts in another entity" },
  },
  collection: {},
};

const getElement = (id) => document.getElementById(id);
const main = document.querySelector("main");
const sections = [...main.querySelectorAll("section")];
const sectionIndices = new Map(sections.map((section, index) => [section, index]));
const collection = JSON.parse(main.dataset.collection);
const documents = new Map();

// `section` is the current document. At most one of `entity` and `mark` is selected, and `mention` is the current one.
const state = { section: sections[0], entity: null, mark: null, mention: null };

// Returns a section's kind, view labels, entities and the index of its displayed view.
function getDocument(section = state.section) {
  if (!documents.has(section)) {
    const { views = [], entities = collection } = JSON.parse(section.dataset.document);
    documents.set(section, { kind: section.classList[0], views, entities, view: views.length - 1 });
  }
  return documents.get(section);
}

const getEntity = (number, section) => getDocument(section).entities[number - 1];
const isComparison = () => getDocument().kind === "comparison";

// A collection's entities and a comparison's errors extend over all the documents.
const getEntityScope = () => (collection ? main : state.section);
const getMarkScope = () => (isComparison() ? main : state.section);

function queryMentions(scope, selector = "") {
  return [...scope.querySelectorAll(`.mention${selector}:not(.continuation)`)];
}

// Returns a key that sorts mentions in text order. A span has the same key in both columns of a comparison.
function getSortKey(mention) {
  const [start, end] = mention.dataset.span.split(" ");
  return [sectionIndices.get(mention.closest("section")), Number(start), -end];
}

const compareSortKeys = (first, second) => first[0] - second[0] || first[1] - second[1] || first[2] - second[2];

// Returns the mentions that Previous and Next visit, as { mention, key } in text order.
function getSteps() {
  let mentions;
  if (state.entity) mentions = queryMentions(getEntityScope(), `[data-entity="${state.entity}"]`);
  else if (state.mark) mentions = queryMentions(getMarkScope(), `[data-mark="${state.mark}"]`);
  else if (isComparison()) mentions = queryMentions(main, "[data-mark]");
  else mentions = queryMentions(state.section, "[data-entity]");
  const steps = mentions.map((mention) => ({ mention, key: getSortKey(mention) }));
  steps.sort((first, second) => compareSortKeys(first.key, second.key));
  if (!state.entity) return steps;
  return steps.filter(({ key }, index) => !index || compareSortKeys(key, steps[index - 1].key));
}

// Returns the index of the current mention in `steps`, or -1.
function findCurrentStep(steps) {
  if (!state.mention) return -1;
  const index = steps.findIndex(({ mention }) => mention === state.mention);
  const currentKey = getSortKey(state.mention);
  return index >= 0 ? index : steps.findIndex(({ key }) => !compareSortKeys(key, currentKey));
}

// Creates an element. Strings among `children` become text nodes, so they are never parsed as HTML.
function createElement(tagName, { dataset, ...properties }, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  Object.assign(element.dataset, dataset);
  element.append(...children);
  return element;
}

function formatCount(count, singular, plural = `${singular}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}
