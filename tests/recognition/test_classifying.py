import numpy as np
import pytest

from topogait.recognition.classifying import Examples, held_out


@pytest.mark.parametrize("seed", range(20))
def test_folds_keep_people_apart_and_leave_every_class_to_learn_from(seed):
    random = np.random.default_rng(seed)
    people = np.concatenate([np.arange(9), random.integers(9, size=30)])
    classes = people % 3 if seed % 2 else random.permutation(np.arange(39) % 3)

    def fit(part):
        assert set(part.classes) == {0, 1, 2}

        def answer(walks):
            assert not set(people[walks]) & set(part.people)
            return np.array(walks)

        return answer

    assert held_out(fit, Examples(range(39), classes, people, 3)).tolist() == list(range(39))
