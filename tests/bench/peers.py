#!/usr/bin/env python3
"""Fit one tree with another library, and print the seconds for reading and for fitting.

usage: peers.py lightgbm|xgboost|sklearn TABLE DEPTH MIN_LEAF

The boosters fit one tree by squared error, to the number or to one class against the rest.
"""
import importlib
import sys
import time


def main() -> None:
    peer, path, depth, min_leaf = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
    library = importlib.import_module("sklearn.tree" if peer == "sklearn" else peer)
    csv = importlib.import_module("pyarrow.csv")
    start = time.perf_counter()
    arrow = csv.read_csv(path)
    read = time.perf_counter() - start
    table = arrow.to_pandas(strings_to_categorical=True)
    target = table.pop("y")
    regression = target.dtype.name != "category"
    nominal = [index for index, name in enumerate(table) if table[name].dtype.name == "category"]
    for name in table.columns[nominal]:
        table[name] = table[name].cat.codes
    cells = table.to_numpy("float32")
    number = target.to_numpy() if regression else (target.cat.codes == 0).to_numpy("float32")

    start = time.perf_counter()
    if peer == "lightgbm":
        settings = {"max_depth": depth, "num_leaves": 2 ** depth, "min_data_in_leaf": min_leaf, "verbose": -1}
        library.train(settings, library.Dataset(cells, number, categorical_feature=nominal), 1)
    elif peer == "xgboost":
        settings = {"max_depth": depth, "min_child_weight": min_leaf, "lambda": 0}
        library.train({**settings, "tree_method": "exact"}, library.DMatrix(cells, number), 1)
    else:
        learner = library.DecisionTreeRegressor if regression else library.DecisionTreeClassifier
        learner(max_depth=depth, min_samples_leaf=min_leaf).fit(cells, number if regression else target.cat.codes)
    print(read, time.perf_counter() - start)


if __name__ == "__main__":
    main()
