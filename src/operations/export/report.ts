import { curvesOf } from '#core/evaluate/curves'
import type { TestSet } from '#core/evaluate/evaluation'
import { type Importance, permutationImportance } from '#core/explain/importance'
import { unusualRows } from '#core/explain/unusual'
import type { Table } from '#core/table/table'
import { textFeatures } from '#core/settings/text-defaults'
import { findsOutliers, isRegression } from '#core/tasks/by-task'
import type { Goal } from '#core/tasks/metrics'
import type { Tested } from '#core/tasks/tested'
import { chooseOpening } from '#core/view/opening'
import { pictureRequestSchema, type ViewKind } from '#core/view/picture'
import { type ScoredSample, scoredSample } from '#core/view/scored-sample'
import { stage, type Work } from '#core/work'
import { type Evidence, leadingScores } from '#files/export/report/content'
import { reportHtml } from '#files/export/report/report'
import type { ModelDocument } from '#files/model-file/model-file'
import { drawPicture } from '#presentation/pictures/draw-picture'
import { trainCommand } from './command'

/** The table that a model was fitted on, and its predictions for rows that it had not seen. */
export interface TrainingData {
  table: Table
  tested(source: TestSet): Promise<Tested | null>
}

/** `names` are the features, the most relevant first. */
const MOST_UNUSUAL = 25

async function heldOutImportance(
  { model, table, target }: ScoredSample,
  metric: Goal | undefined,
  names: string[],
  work: Work
): Promise<Importance | null> {
  const rows = model.data.holdoutRows
  if (!metric || rows.length === 0 || names.length < 2) return null
  const options = {
    metric,
    seed: model.settings.seed,
    names,
    everyFeature: false
  }
  return permutationImportance(table, target, [{ predictor: model, rows }], options, work, () => undefined)
}

async function gatherEvidence(
  document: ModelDocument,
  { table, tested }: TrainingData,
  work: Work
): Promise<Evidence> {
  const { model } = document
  const drawing = stage(work, 0, 0.4, 'Drawing the charts')
  const sample = await scoredSample({ model, table }, drawing)
  const { view, x, y, through, features } = await chooseOpening(sample, drawing)
  const views = new Set<ViewKind>(isRegression(model.fittedTarget) ? [view, 'predicted'] : [view])
  const pictures = []
  for (const kind of views)
    pictures.push(
      await drawPicture(sample, pictureRequestSchema.parse({ view: kind, x, y, slice: { through } }), drawing)
    )

  const leading = leadingScores(document)
  // Of many classes no single one is the positive, so their curves would say little.
  const unseen = leading && leading.scores.classes.length <= 2 ? await tested(leading.source) : null
  const importance = await heldOutImportance(
    sample,
    document.scores?.holdout?.goal,
    [...new Set([...textFeatures(model.settings), ...features])],
    stage(work, 0.4, 1, 'Measuring the columns’ importance')
  )
  const unusual = findsOutliers(model.fittedTarget)
    ? await unusualRows(model, table, work, MOST_UNUSUAL)
    : undefined
  return { pictures, curves: unseen && curvesOf(unseen, null), importance, unusual }
}

/** Without its training data, a model's report has its scores but no charts of rows. */
export async function composeReport(
  document: ModelDocument,
  data: TrainingData | null,
  work: Work,
  warmStarted = false
): Promise<string> {
  const evidence = data && (await gatherEvidence(document, data, work))
  // Swedish dates are ISO dates, in the local time zone.
  return reportHtml({
    ...document,
    evidence,
    command: trainCommand(document, warmStarted),
    date: new Date().toLocaleDateString('sv')
  })
}
