// A regression's prediction intervals in words.
import type { Coverage } from '#core/tasks/prediction-interval'
import { formatNumber, formatPercent } from './numbers'

/** Writes the share of the values that an interval should hold, as "90%" or "97.5%". */
export const formatCoverageLevel = (share: number): string => `${formatNumber(100 * share)}%`

export const intervalName = (share: number): string => `${formatCoverageLevel(share)} interval`

/** Returns the confidence interval of the coverage, and the width, as "95%: 87.2–91.0% · typically 12.4 wide". */
export function describeCoverageContext({ interval, medianWidth }: Coverage): string {
  const [low, high] = interval.map((end) => formatPercent(end))
  return `95%: ${low.slice(0, -1)}–${high} · typically ${formatNumber(medianWidth, 3)} wide`
}

/** Returns a clause such as "90% intervals hold 89.1% of the values". */
export function describeCoverage({ promised, covered }: Coverage): string {
  return `${intervalName(promised)}s hold ${formatPercent(covered)} of the values`
}
