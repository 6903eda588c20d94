// Jobs that choose rows to label, and find labels to check.
import type { ShownCells } from '#contract/labels'
import { withCodesAsLevels } from '#core/features/codes'
import { withAddedFormulas } from '#core/formulas/compute'
import { chooseRowsToLabel } from '#core/labels/choose-rows'
import { among, without } from '#core/named'
import type { Model } from '#core/pipeline/model'
import { allRows, cellAt, columnNamed, isMissing, type Table } from '#core/table/table'
import { predictedClasses } from '#core/tasks/fitted-target'
import { findDisputes } from '#operations/labels'
import type { Jobs } from '../job-types'
import { storedEvaluator } from '../stored-evaluator'
import { rowsAreCurrent } from '../stored-model'

const MAX_LISTED_DISPUTES = 100
const MAX_SHOWN_COLUMNS = 60
const MAX_SHOWN_CHARACTERS = 5000

/**
 * Returns a row's cells, without the target. Texts come first, since a title or a message says most to a person. The
 * features follow, and then the other columns.
 */
function shownCells({ settings }: Model, table: Table, row: number): ShownCells {
  const features = among(table.columns, settings.features)
  const texts = [...features, ...table.columns].filter(({ type }) => type === 'text')
  const columns = without([...new Set([...texts, ...features, ...table.columns])], [settings.target])
  return columns.slice(0, MAX_SHOWN_COLUMNS).map((column) => ({
    name: column.name,
    text: String(cellAt(column, row) ?? '').slice(0, MAX_SHOWN_CHARACTERS)
  }))
}

export const labelJobs = {
  'labels.next': async ({ modelId, versionId, count, skipped }, context) => {
    const model = await context.model(modelId)
    const table = withCodesAsLevels(
      withAddedFormulas(await context.table(versionId), model.data.formulas),
      model.settings
    )
    const target = columnNamed(table, model.settings.target)
    const skippedRows = new Set(skipped)
    const unlabelled = allRows(table.rowCount).filter(
      (row) => isMissing(target, row) && !skippedRows.has(row)
    )
    const classes = predictedClasses(model.fittedTarget)
    const chosen = await chooseRowsToLabel(model, { table, unlabelled }, count, context.work)
    return chosen.map(({ row, likeliest }) => ({
      row,
      cells: shownCells(model, table, row),
      likeliest: likeliest.map((label) => classes[label])
    }))
  },

  'labels.disputed': async ({ modelId }, context) => {
    const evaluator = await storedEvaluator(context, modelId)
    const all = await findDisputes(evaluator)
    const disputes = all
      .slice(0, MAX_LISTED_DISPUTES)
      .map((dispute) => ({ ...dispute, cells: shownCells(evaluator.model, evaluator.table, dispute.row) }))
    return { disputes, total: all.length, areRowsCurrent: rowsAreCurrent(context, modelId) }
  }
} satisfies Jobs
