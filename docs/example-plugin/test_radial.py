from topogait_radial import Radial

from topogait.testing import parametrize_with_checks


@parametrize_with_checks("filtration", Radial())
def test_conformance(plugin, check):
    check(plugin)
