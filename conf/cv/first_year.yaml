name: first_year # Kim et al.'s split: the first year trains, and what follows tests
