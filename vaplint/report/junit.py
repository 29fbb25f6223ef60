"""JUnit XML. A case fails or errs exactly when it makes the run exit with 1 or 2."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from vaplint.model.findings import Report
from vaplint.model.locations import Location
from vaplint.model.text import printable
from vaplint.report.style import Style, full_text, unread_text


def render(report: Report, style: Style) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="vaplint")
    for finding in report.findings:
        name = f"{finding.gate} in {', '.join(finding.clusters)}" if finding.clusters else str(finding.gate)
        case = _case(suite, finding.rule, name, finding.location)
        failure = {"type": finding.severity, "message": printable(finding.message)}
        detail = SubElement(case, "failure", failure) if style.fails(finding) else SubElement(case, "system-out")
        detail.text = f"{printable(str(finding.location))}\n{full_text(finding)}"
    for entry in report.unread:
        case = _case(suite, "unread", str(entry.location), entry.location)
        SubElement(case, "error" if entry.fails(style.strict) else "skipped", message=unread_text(entry))
    if not len(suite):
        SubElement(suite, "testcase", classname="vaplint", name="no finding")
    for element in (root, suite):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(list(suite.iter(tag)))))
    suite.set("skipped", str(len(list(suite.iter("skipped")))))
    notes = [
        *(f"assumed: {text}" for text in report.assumptions),
        *(f"{n.location}: {n.message}" for n in report.notices),
    ]
    SubElement(suite, "system-out").text = "\n".join(map(printable, notes))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def _case(suite: Element, group: str, name: str, location: Location) -> Element:
    place = {"file": printable(location.path), "line": str(location.line)}
    return SubElement(suite, "testcase", {"classname": f"vaplint.{group}", "name": printable(name), **place})
