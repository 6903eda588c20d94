import { unusualRows } from '#core/explain/unusual'
import { withCodesAsLevels } from '#core/features/codes'
import { formatCount } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import type { Table } from '#core/table/table'
import { findsOutliers } from '#core/tasks/by-task'
import type { Work } from '#core/work'
import { describeFlagged, describeJudgement } from '#presentation/outliers'
import { describeReason, describeReasons } from '#presentation/reasons'
import type { Line } from './model-output'

const MOST_ROWS_SHOWN = 10

/** The ranked list, whole for a program and its top for a reader. Nothing for a model of another task. */
export async function unusualOutput(
  model: Model,
  table: Table,
  whole: boolean,
  work: Work
): Promise<{ json: object; lines: Line[] } | undefined> {
  const { fittedTarget } = model
  if (!findsOutliers(fittedTarget)) return undefined
  const ranked = await unusualRows(
    model,
    withCodesAsLevels(table, model.settings),
    work,
    whole ? Infinity : MOST_ROWS_SHOWN
  )
  const width = formatCount(table.rowCount).length
  return {
    json: {
      knownCases: fittedTarget.known ?? null,
      unusual: ranked.map(({ row, score, reasons }) => ({
        row: row + 1,
        score,
        reasons: reasons.map(describeReason)
      }))
    },
    lines: [
      ['Unusual rows', `${describeFlagged(fittedTarget, model.data.trainingRows.length)}.`],
      ['', describeJudgement(fittedTarget)],
      ...ranked.map(({ row, score, reasons }, rank): Line => [
        rank === 0 ? 'The most unusual' : '',
        `row ${formatCount(row + 1).padStart(width)}  ${score.toFixed(3)}  ${describeReasons(reasons)}`
      ])
    ]
  }
}
