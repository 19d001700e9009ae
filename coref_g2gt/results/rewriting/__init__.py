"""Resolved text: the replacement of pronouns by phrases that name their entities.

`rewriter` and `chunks` are the entry points, and `proposals` builds one mention's edit in these steps:

1. `filters` and `empty_it` reject constructions in which no replacement is right.
2. `selection` ranks the entity's `phrases` (see `boundaries` and `noun_phrase_checks`) by their path
   `confidence`, which `competitors` can lower.
3. `agreement` rejects a phrase whose gender or number conflicts with the pronoun.
4. `rendering` formats the phrase with `casing`, `speakers` and `markup`, and `verb_forms` adjusts the verb.

The entry points then apply the minimum confidence and the `readability` rules.
"""
