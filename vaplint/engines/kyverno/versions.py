"""Which fields, flags and chart values a version of Kyverno has."""

from vaplint.model.records import record
from vaplint.settings.data import read_rules
from vaplint.settings.versions import ANY_PATCH, Version, is_exact, lower_bound, newest_in_range, parse_version


@record
class Versions:
    """A version that is unknown is taken to be the newest."""

    app: Version | None = None
    chart: Version | None = None

    def has(self, feature: str) -> bool:
        """Says whether Kyverno has a feature that is listed under `since` in rules/kyverno.yaml."""
        return self.app is None or self.app >= lower_bound(read_rules("kyverno")["since"][feature])

    def chart_has(self, feature: str) -> bool:
        """Says whether the chart has a feature that is listed under `since_chart`."""
        return self.chart is None or self.chart >= lower_bound(read_rules("kyverno")["since_chart"][feature])


def of_chart(constraint: str) -> Versions:
    """Returns the versions that a chart version, or a range of them, installs."""
    table = {lower_bound(chart): parse_version(app) for chart, app in read_rules("kyverno")["charts"].items()}
    if is_exact(constraint):
        chart = parse_version(constraint.lstrip("="))
    else:
        chart = newest_in_range(constraint, [(major, minor, ANY_PATCH) for major, minor, _ in table])
    if chart is None:
        return Versions()
    return Versions(table[max((first for first in table if first <= chart), default=min(table))], chart)


def of_image(image: str) -> Version | None:
    """Returns the version in an image's tag."""
    return parse_version(image.partition("@")[0].rpartition("/")[2].partition(":")[2])
