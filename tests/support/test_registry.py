import pytest

from shortscore import ShortscoreError
from shortscore.backends.catalog import BACKENDS
from shortscore.backends.svr import Svr
from shortscore.support.registry import take_option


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


@pytest.mark.parametrize(
    ("name", "value", "rest"),
    [
        ("smo:features=zesch", "zesch", "smo"),
        ("svr:features = hashed, kernel=linear", "hashed", "svr: kernel=linear"),
        ("svr:grid=wide,features=a:top=0,longest=2", "a:top=0,longest=2", "svr:grid=wide"),
        ("weka:J48 -C 0.1,features=hashed", "hashed", "weka:J48 -C 0.1"),
        ("sklearn:A:b=(1,2),features='hashed',c=3", "hashed", "sklearn:A:b=(1,2),c=3"),
        ("sklearn:A(features=hashed)", "hashed", "sklearn:A()"),
        ("sklearn:A:max_features=2", None, "sklearn:A:max_features=2"),
    ],
)
def test_taking_an_option_leaves_the_rest_as_written(name, value, rest):
    assert take_option(name, "features", is_name=True) == (value, rest)
