import type { RenderedReport, Report } from '../domain/report.js';

/** Gives a report the form in which callers get it. */
export abstract class ReportFormat {
  abstract render(report: Report): RenderedReport;
  abstract markStale(report: RenderedReport): RenderedReport;
}
