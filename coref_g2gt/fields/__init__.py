"""AllenNLP fields."""
