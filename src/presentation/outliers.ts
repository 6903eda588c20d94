import { counted, formatCount } from '#core/phrases'
import { needsTarget } from '#core/tasks/by-task'
import type { FittedOutliers, FittedTarget, KnownCases } from '#core/tasks/fitted-target'
import { formatNumber, formatPercent } from './numbers'

/** Returns a sentence without its full stop, as "Flags 62 of 1,200 rows as unusual (5.2%)". */
export function describeFlagged({ flagged }: FittedOutliers, rowCount: number): string {
  return `Flags ${formatCount(flagged)} of ${counted(rowCount, 'row')} as unusual (${formatPercent(flagged / rowCount)})`
}

function describeKnownCases({ column, mark, rows, cases, flagged, found, rocAuc }: KnownCases): string {
  if (cases === 0) return `None of these rows is a known case (${column} = ${mark}).`
  const byChance = formatNumber((cases * flagged) / rows, 2)
  const area = rocAuc === null ? '' : ` · ROC area ${rocAuc.toFixed(3)}`
  return `Among them are ${formatCount(found)} of the ${counted(cases, 'known case')} (${column} = ${mark}), where chance would give ${byChance}${area}. The model never saw that column.`
}

/** Compares the flagged rows with the known cases. Without known cases, explains how to read the list. */
export function describeJudgement({ known }: FittedOutliers): string {
  return known
    ? describeKnownCases(known)
    : 'Unusual need not mean wrong. The model flags the share of rows that you asked for, in any table. Read the list from the top.'
}

export function describePurpose(fittedTarget: FittedTarget): string {
  return needsTarget(fittedTarget) ? `Predicts “${fittedTarget.name}”` : 'Finds unusual rows'
}
