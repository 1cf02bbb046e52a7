import graphlib

import grimp

# `Pipeline` names the class of its first stage, in annotations that only the type checker reads.
ANNOTATIONS_ONLY = ("workbench.models.pipeline.model", "workbench.models.pipeline.main_subject")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under `TYPE_CHECKING` count too."""
    graph = grimp.build_graph("workbench", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    importer, imported = ANNOTATIONS_ONLY
    imports[importer].remove(imported)
    graphlib.TopologicalSorter(imports).prepare()  # Its `CycleError` lists the circle.
