"""Equal sharding of documents across distributed workers."""

from collections.abc import Iterable, Iterator

from allennlp.data import DatasetReader, Instance

from coref_g2gt.document import Document


def pad_to_world_size(reader: DatasetReader, instances: Iterable[Instance]) -> Iterator[Instance]:
    """Yield `instances`, followed by empty documents up to a multiple of the distributed world size.

    AllenNLP drops the remaining instances when any worker's shard is exhausted. Empty documents do not
    affect the scores.
    """
    instance_count = 0
    for instance in instances:
        instance_count += 1
        yield instance
    if distributed := reader.get_distributed_info():
        yield from (
            reader.text_to_instance(Document([], [])) for _ in range(-instance_count % distributed.world_size)
        )
