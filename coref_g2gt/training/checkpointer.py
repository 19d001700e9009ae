"""Checkpoints that stay consistent if the process is killed at any point."""

import shutil
from pathlib import Path

import torch
from allennlp.training import Checkpointer, Trainer
from allennlp.training.trainer import TrainerCheckpoint

from coref_g2gt.utils.atomic_files import write_atomically


@Checkpointer.register("default", exist_ok=True)
class AtomicCheckpointer(Checkpointer):
    """Writes checkpoints atomically, with torch's random state, so that recovery is deterministic."""

    def save_checkpoint(self, trainer: Trainer) -> None:
        """Write the trainer state and the model state, and delete expired checkpoints."""
        state = trainer.get_checkpoint_state()
        if state is not None:
            state.trainer_state["random_state"] = torch.get_rng_state()
            if trainer.cuda_device.type == "cuda":
                state.trainer_state["cuda_random_state"] = torch.cuda.get_rng_state(trainer.cuda_device)
            epoch_and_batch = (
                state.trainer_state["epochs_completed"],
                state.trainer_state["batches_in_epoch_completed"],
            )
            # The model state is written last, because AllenNLP discovers checkpoints by that file.
            for content, path in (
                (state.trainer_state, self._training_state_path(*epoch_and_batch)),
                (state.model_state, self._model_state_path(*epoch_and_batch)),
            ):
                with write_atomically(Path(path)) as temporary_path:
                    torch.save(content, temporary_path)
        super().save_checkpoint(trainer)  # It skips the existing files, and deletes expired checkpoints.

    def load_checkpoint(self) -> TrainerCheckpoint | None:
        """Load the latest checkpoint if there is one, and restore the random state and `best.th`."""
        checkpoint = super().load_checkpoint()
        if checkpoint is None:
            return None
        state = checkpoint.trainer_state
        if "random_state" in state:
            torch.set_rng_state(state["random_state"])
        if "cuda_random_state" in state and torch.cuda.is_available():
            torch.cuda.set_rng_state(state["cuda_random_state"])
        # The trainer writes best.th after the checkpoint, so the process can be killed between the writes.
        best_weights_path = Path(self._serialization_dir, "best.th")
        is_end_of_best_epoch = (
            state["batches_in_epoch_completed"] == 0 and state["metric_tracker"]["is_best_so_far"]
        )
        if is_end_of_best_epoch and self._is_primary and "moving_average" not in state:
            with write_atomically(best_weights_path) as temporary_path:
                shutil.copyfile(self.find_latest_checkpoint()[0], temporary_path)
        if is_end_of_best_epoch or best_weights_path.exists():
            state["best_model_filename"] = str(best_weights_path)
        return checkpoint
