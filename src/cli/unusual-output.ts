import { unusualRows } from '#core/explain/unusual'
import { withCodesAsLevels } from '#core/features/codes'
import { formatCount } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import type { Table } from '#core/table/table'
import { findsOutliers } from '#core/tasks/by-task'
import type { Work } from '#core/work'
import { describeFlagged, describeJudgement } from '#presentation/outliers'
import { describeReason, describeReasons } from '#presentation/reasons'
import { type ExtraOutput, labelFirst } from './model-output'

const MAX_ROWS_SHOWN = 10

/** Lists the most unusual rows, or all of them with `everyRow`. Returns undefined unless the model finds outliers. */
export async function unusualOutput(
  model: Model,
  table: Table,
  { everyRow = false },
  work: Work
): Promise<ExtraOutput | undefined> {
  const { fittedTarget } = model
  if (!findsOutliers(fittedTarget)) return undefined
  const limit = everyRow ? Infinity : MAX_ROWS_SHOWN
  const ranked = await unusualRows(model, withCodesAsLevels(table, model.settings), work, limit)
  const json = {
    knownCases: fittedTarget.known ?? null,
    unusual: ranked.map(({ row, score, reasons }) => ({
      row: row + 1,
      score,
      reasons: reasons.map(describeReason)
    }))
  }

  const summary = [
    `${describeFlagged(fittedTarget, model.data.trainingRows.length)}.`,
    describeJudgement(fittedTarget)
  ]
  const rowNumberWidth = formatCount(table.rowCount).length
  const list = ranked.map(({ row, score, reasons }) => {
    const rowNumber = formatCount(row + 1).padStart(rowNumberWidth)
    return `row ${rowNumber}  ${score.toFixed(3)}  ${describeReasons(reasons)}`
  })
  return { json, lines: [...labelFirst('Unusual rows', summary), ...labelFirst('The most unusual', list)] }
}
