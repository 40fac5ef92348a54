import pytest

from shortscore import ShortscoreError
from shortscore.backends.catalog import BACKENDS
from shortscore.backends.svr import Svr


def test_options_in_a_name():
    assert BACKENDS.create("SVR:kernel=Linear, rescale=true") == Svr("linear", rescale=True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("svm", "no backend 'svm'.*Choose from: smo"),
        ("svr:kernal=linear", "no option 'kernal'. Its options: kernel"),
        ("svr:kernel=poly", "choose from rbf, linear"),
        ("smo:c=much", "give a number"),
        ("smo:c=0", "above 0"),
    ],
)
def test_a_wrong_name_says_what_is_right(name, message):
    with pytest.raises(ShortscoreError, match=message):
        BACKENDS.create(name)
