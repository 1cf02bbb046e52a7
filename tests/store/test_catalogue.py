import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.store.catalogue import Places

IDS = st.integers(0, 20)


@given(st.lists(IDS, unique=True), st.lists(IDS))
def test_places_are_those_of_a_search_through_the_list(ids, sought):
    places = Places(np.array(ids, np.int64))
    assert [places.of(n) for n in sought] == [ids.index(n) if n in ids else None for n in sought]
    found = places.of_each(np.array(sought, np.int64))
    assert found.tolist() == [ids.index(n) for n in sought if n in ids]
