"""Teaching a recogniser the owner's own signs, and listing the words that it knows.

`teach` gets its examples from the `example_cutter`, also for a whole `dictionary`, or from the
spans that a `lesson` chooses in a marked recording, which add up in the `example_pool`.
`example_checks` judges them all. `words` prints the `word_list`.
"""
