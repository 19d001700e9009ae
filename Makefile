PYTHON ?= python3
CORPORA ?= corpora
BIN := .venv/bin
# The tests' models are too small to gain from threads.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile
INSTALLED := .venv/.installed

.PHONY: install demo lint test test-all reproduce default-model

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.txt $(wildcard scripts/upstream/*.*)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python "$$(grep ^torch requirements.txt)" --editable ".[dev]"
	touch $@

demo: install
	@cat fixtures/story.txt; echo
	$(BIN)/allennlp predict default fixtures/story.txt --output-format text

# import-linter has its own environment, since it needs a newer rich than cached-path allows.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/uv tool run --quiet --python $(BIN)/python --from import-linter lint-imports --no-cache

test: lint
	$(PYTEST) -m "not slow"

test-all: lint
	$(PYTEST)

# Trains every system on OntoGUM, resuming where it stopped. See docs/results.md.
SYSTEMS := baseline truncated overlap reduced reduced_light reduced_light_l12 reduced_light_seed2 reduced_light_seed3

reproduce: $(SYSTEMS:%=runs/%/metrics.json)
	$(BIN)/python scripts/compare_systems.py runs "$(COREF_DEV_DATA)" --counts docs/counts --plot docs/refinement.png

runs/%/metrics.json: | install
	$(BIN)/allennlp train training_config/ontogum/$*.jsonnet -s runs/$* $(if $(wildcard runs/$*),--recover)

# Trains the default model and puts it in the package, resuming where it stopped. See docs/model.md.
# RECIPE is `student`, which is distilled from a teacher, or `self_trained`, which needs no GPU.
RECIPE ?= student
export COREF_DEFAULT_DATA := data/default
export COREF_INITIAL_ARCHIVE := $(COREF_DEFAULT_DATA)/initial.tar.gz
# Both recipes start from the default model of this commit.
INITIAL_COMMIT := 22c6700
PREPARED := $(COREF_DEFAULT_DATA)/dev/ontogum.jsonl
LABEL := $(BIN)/python -m scripts.default_model.label
TRAIN = $(BIN)/allennlp train training_config/default/$(notdir $(@D)).jsonnet -s $(@D) $(if $(wildcard $(@D)),--recover)

default-model: runs/$(RECIPE)/metrics.json
	$(BIN)/python -m scripts.default_model.pack runs/$(RECIPE) "$(CORPORA)"
	$(BIN)/python -m scripts.default_model.measure "$(CORPORA)"

$(PREPARED): | install
	$(BIN)/python -m scripts.default_model.prepare "$(CORPORA)" $(COREF_DEFAULT_DATA)

$(COREF_INITIAL_ARCHIVE): | $(PREPARED)
	git show $(INITIAL_COMMIT):coref_g2gt/pretrained/default.tar.gz > $@.partial
	mv $@.partial $@

runs/teacher/metrics.json: | $(PREPARED)
	$(TRAIN)

runs/student/metrics.json: runs/teacher/metrics.json | $(COREF_INITIAL_ARCHIVE)
	$(LABEL) runs/teacher/model.tar.gz training_config/default/student.jsonnet
	$(TRAIN)

runs/self_trained/metrics.json: | $(COREF_INITIAL_ARCHIVE)
	$(LABEL) $(COREF_INITIAL_ARCHIVE) training_config/default/self_trained.jsonnet
	$(TRAIN)
