import { counted, formatCount } from '#core/phrases'
import { findsOutliers } from '#core/tasks/by-task'
import type { FittedOutliers, FittedTarget, KnownCases } from '#core/tasks/fitted-target'
import { formatNumber, formatPercent } from './numbers'

/** "Flags 62 of the 1,200 rows as unusual (5.2%)". */
export function describeFlagged({ flagged }: FittedOutliers, rows: number): string {
  return `Flags ${formatCount(flagged)} of ${counted(rows, 'row')} as unusual (${formatPercent(flagged / rows)})`
}

function describeKnownCases({ column, mark, rows, cases, flagged, found, rocAuc }: KnownCases): string {
  if (cases === 0) return `None of these rows is a known case (${column} = ${mark}).`
  const byChance = formatNumber((cases * flagged) / rows, 2)
  const area = rocAuc === null ? '' : ` · ROC area ${rocAuc.toFixed(3)}`
  return `Among them are ${formatCount(found)} of the ${counted(cases, 'known case')} (${column} = ${mark}), where chance would give ${byChance}${area}. The model never saw that column.`
}

/** What can be said of whether the flagged rows are the ones wanted. */
export function describeJudgement({ known }: FittedOutliers): string {
  return known
    ? describeKnownCases(known)
    : 'Unusual need not mean wrong: any table has so many, since that share was asked for. Read the list from the top.'
}

/** "Predicts “churn”". */
export function describePurpose(fittedTarget: FittedTarget): string {
  return findsOutliers(fittedTarget) ? 'Finds unusual rows' : `Predicts “${fittedTarget.name}”`
}
