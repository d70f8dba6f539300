"""One self-contained HTML page about a result, for a reader who does not program."""

from ppilib.report.comparison import write_comparison_report
from ppilib.report.labels import label_complexes
from ppilib.report.page import write_report
from ppilib.report.rendering import check_report_name

__all__ = ["check_report_name", "label_complexes", "write_comparison_report", "write_report"]
