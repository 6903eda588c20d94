// A regression's ranges in words.
import type { Coverage } from '#core/tasks/prediction-interval'
import { formatNumber, formatPercent } from './numbers'

/** "90%", "97.5%". */
export const formatPromise = (share: number): string => `${formatNumber(100 * share)}%`

export const intervalName = (share: number): string => `${formatPromise(share)} range`

/** "95%: 87.2–91.0% · typically 12.4 wide". */
export function describeCoverageContext({ interval, medianWidth }: Coverage): string {
  const [low, high] = interval.map((end) => formatPercent(end))
  return `95%: ${low.slice(0, -1)}–${high} · typically ${formatNumber(medianWidth, 3)} wide`
}

/** "90% ranges hold 89.1% of the values". */
export function describeCoverage({ promised, covered }: Coverage): string {
  return `${intervalName(promised)}s hold ${formatPercent(covered)} of the values`
}

/** By more than chance can explain. */
export const fallsShort = ({ promised, interval }: Coverage): boolean => interval[1] < promised
