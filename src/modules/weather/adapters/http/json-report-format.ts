import type { ReportFormat } from '../../application/report-format.js';
import type { RenderedReport, Report } from '../../domain/report.js';
import { toWeatherReport, type WeatherReport } from './weather.responses.js';

export class JsonReportFormat implements ReportFormat {
  render(report: Report): RenderedReport {
    return { text: JSON.stringify(toWeatherReport(report)), isStale: false };
  }

  markStale({ text }: RenderedReport): RenderedReport {
    const body: WeatherReport = { ...(JSON.parse(text) as WeatherReport), stale: true };
    return { text: JSON.stringify(body), isStale: true };
  }
}
