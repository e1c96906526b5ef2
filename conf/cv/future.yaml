name: future # the past trains, and the future tests
start: null # the first time that tests; null for the last quarter of the rows
