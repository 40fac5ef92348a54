import pytest

from shortscore.reports.renderers.tables import format_value


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (0.6666, "kappa", ".667"),
        (1.0, "kappa", "1.000"),
        (-0.05, "kappa", "-.050"),
        (-0.0001, "kappa", ".000"),
        (0.05, "gap", "+.050"),
        (None, "gap", "–"),
        (1704.3, "count", "1,704"),
        (0.999999, "share", "99.99%"),
        (1.0, "share", "100%"),
        (0.0021, "seconds", "2.1 ms"),
        (150.0, "seconds", "2.5 min"),
    ],
)
def test_formats(value, kind, text):
    assert format_value(value, kind) == text
