"""Fit a G2GT's `temperature` to documents that it was not trained on."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar

from coref_g2gt import Resolver
from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from coref_g2gt.formats.files import read_text
from coref_g2gt.formats.labelled_text import build_labelled_document
from coref_g2gt.loading import load_engine
from scripts.default_model.inline_annotations import parse_inline_annotations
from scripts.default_model.link_outcomes import iterate_link_outcomes
from scripts.default_model.measure import resolve_documents

CALIBRATION_DIRECTORY = Path(__file__).with_name("calibration")
"""Model-written and model-labelled, in OntoNotes' conventions. No training reads them."""


def load_calibration_documents() -> list[Document]:
    """Load the annotated texts of `CALIBRATION_DIRECTORY`."""
    return [
        build_labelled_document(*parse_inline_annotations(read_text(p)), p.stem)
        for p in sorted(CALIBRATION_DIRECTORY.glob("*.txt"))
    ]


def compute_log_loss(temperature: float, model: str, documents: list[Document]) -> float:
    """Compute the mean log loss of the confidences of the links that `model` predicts."""
    overrides = json.dumps({"model.temperature": temperature})
    resolver = Resolver(*load_engine(model, None, None, overrides=overrides))
    outcomes = list(iterate_link_outcomes(documents, resolve_documents(resolver, documents)))
    if not outcomes:
        raise InputError(f"the model {model!r} predicts no link in the {len(documents)} documents")
    return -np.log([max(p if is_correct else 1 - p, 1e-6) for p, is_correct, _ in outcomes]).mean()


def fit_temperature(model: str, documents: list[Document]) -> float:
    """Return the temperature, to one decimal, that minimises the log loss on `documents`."""
    fit = minimize_scalar(compute_log_loss, bounds=(0.5, 4), args=(model, documents), options={"xatol": 0.05})
    return round(float(fit.x), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--data", help="labelled documents, in place of the bundled texts")
    args = parser.parse_args()
    try:
        documents = list(read_documents(args.data)) if args.data else load_calibration_documents()
        print(f"temperature: {fit_temperature(args.model, documents)}")
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
